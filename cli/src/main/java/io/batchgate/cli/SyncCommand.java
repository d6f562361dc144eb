package io.batchgate.cli;

import io.batchgate.gateway.service.commands.EndpointCommands;
import io.batchgate.transfer.sync.FolderSync;
import io.batchgate.validator.problem.Wording;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "sync", description = "Makes one folder tree equal another, one way, moving only what has changed.")
final class SyncCommand implements Callable<Integer>, FolderSync.Listener {
    private final Terminal terminal;
    private final Progress progress;

    @Mixin
    private HomeOption home;

    @Parameters(index = "0", paramLabel = "FROM", description = "A local folder, or ENDPOINT:FOLDER.")
    private String from;

    @Parameters(index = "1", paramLabel = "TO", description = "A local folder, or ENDPOINT:FOLDER.")
    private String to;

    @Option(names = "--delete", description = "Deletes what the source lacks, unless the source is empty.")
    private boolean delete;

    @Option(names = "--dry-run", description = "Prints what would be done, and changes nothing.")
    private boolean dryRun;

    SyncCommand(Terminal terminal) {
        this.terminal = terminal;
        this.progress = new Progress(terminal);
    }

    @Override
    public Integer call() throws IOException {
        FolderSync.Result result;
        try (progress) {
            result = EndpointCommands.sync(
                    () -> home.settings(terminal), from, to, delete, dryRun, terminal.clock(), this);
        }
        terminal.out()
                .println((dryRun ? "Would copy " : "Copied ") + Wording.count(result.copied(), "file") + " ("
                        + result.bytes()
                        + " bytes) and "
                        + (dryRun ? "delete " : "deleted ") + result.deleted() + "; " + result.unchanged()
                        + " unchanged, "
                        + result.postponed() + " left for the next round because they are changing.");
        result.faults().forEach(fault -> terminal.err().println("batchgate: " + Table.printable(fault)));
        if (result.deletionWithheld()) {
            terminal.err()
                    .println("batchgate: nothing was deleted, since the source is empty or could not be listed whole");
        }
        return result.faults().isEmpty() && !result.deletionWithheld() ? ExitCode.SUCCESS : ExitCode.REJECTED_OR_FAILED;
    }

    @Override
    public void planned(int files, long bytes) {
        if (!dryRun) {
            progress.begin(files + " files", bytes);
        }
    }

    @Override
    public void progress(long bytesSoFar) {
        progress.reach(bytesSoFar);
    }

    @Override
    public void copied(String path) {
        list("copy   ", path);
    }

    @Override
    public void deleted(String path) {
        list("delete ", path);
    }

    private void list(String action, String path) {
        if (dryRun) {
            terminal.out().println(action + Table.printable(path));
        }
    }
}
