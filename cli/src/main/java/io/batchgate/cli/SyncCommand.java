package io.batchgate.cli;

import io.batchgate.gateway.service.commands.EndpointCommands;
import io.batchgate.message.Message;
import io.batchgate.transfer.sync.FolderSync;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "sync")
final class SyncCommand extends HomeCommand {
    @Parameters(index = "0", paramLabel = "FROM", descriptionKey = "folder")
    private String from;

    @Parameters(index = "1", paramLabel = "TO", descriptionKey = "folder")
    private String to;

    @Option(names = "--delete")
    private boolean delete;

    @Option(names = "--dry-run")
    private boolean dryRun;

    @Override
    public Integer call() throws IOException {
        FolderSync.Result result;
        try (Progress progress = new Progress(terminal())) {
            result = EndpointCommands.sync(
                    this::settings, from, to, delete, dryRun, clock(), new Reporter(out(), progress, dryRun));
        }
        out().println(Message.of(
                dryRun ? "cli.sync.planned" : "cli.sync.done",
                result.copied(),
                result.bytes(),
                result.deleted(),
                result.unchanged(),
                result.postponed()));
        result.faults().forEach(terminal()::printError);
        if (result.deletionWithheld()) {
            terminal().printError(Message.of("cli.sync.nothing-deleted"));
        }
        return result.faults().isEmpty() && !result.deletionWithheld() ? ExitCode.SUCCESS : ExitCode.REJECTED_OR_FAILED;
    }

    private record Reporter(Output out, Progress bar, boolean dryRun) implements FolderSync.Listener {
        @Override
        public void planned(int files, long bytes) {
            if (!dryRun) {
                bar.begin(Message.of("cli.sync.files", files), bytes);
            }
        }

        @Override
        public void progress(long bytesSoFar) {
            bar.reach(bytesSoFar);
        }

        @Override
        public void copied(String path) {
            list(Message.of("cli.sync.copy", path));
        }

        @Override
        public void deleted(String path) {
            list(Message.of("cli.sync.delete", path));
        }

        private void list(Message action) {
            if (dryRun) {
                out.println(action);
            }
        }
    }
}
