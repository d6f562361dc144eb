package io.batchgate.cli;

import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.service.commands.EndpointCommands;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.NameException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "send")
final class SendCommand extends HomeCommand {
    private int exitCode = ExitCode.SUCCESS;

    @Parameters(paramLabel = "FILE", arity = "1..*", descriptionKey = "file")
    private List<Path> files;

    @Option(names = "--to", required = true, paramLabel = "ENDPOINT")
    private String endpoint;

    @Option(names = "--target", required = true, paramLabel = "TGT")
    private String target;

    @Option(names = "--wait")
    private boolean waits;

    @Option(names = "--timeout", paramLabel = "TIME")
    private @Nullable Duration timeout;

    @Override
    public Integer call() throws IOException, NameException {
        List<Path> data = files.stream()
                .filter(file -> !file.toString().toLowerCase(Locale.ROOT).endsWith(".ok"))
                .toList();
        data.forEach(HomeCommand::requireFile);
        EndpointCommands commands = new EndpointCommands(settings(), clock());
        List<FilePath> sent;
        try (Progress progress = new Progress(terminal())) {
            sent = commands.send(data, endpoint, target, new Reporter(progress));
        }
        if (waits) {
            commands.awaitReceipts(sent, endpoint, timeout, this::report);
        }
        return exitCode;
    }

    private void report(EndpointCommands.RemoteState remote) {
        // A remote gateway of another release may have a state that this one does not know.
        Message state = Stream.of(Receipt.State.values())
                .filter(known -> known.toString().equals(remote.state()))
                .map(Receipt.State::message)
                .findFirst()
                .orElse(Message.from(remote.state()));
        print(remote.path(), out().render(remote.note()).isEmpty() ? state : Message.about(state, remote.note()));
        if (remote.isFinal() && !remote.state().equals("done")) {
            exitCode = ExitCode.REJECTED_OR_FAILED;
        } else if (!remote.isFinal() && exitCode == ExitCode.SUCCESS) {
            exitCode = ExitCode.TIMED_OUT;
        }
    }

    private void print(FilePath path, Message outcome) {
        out().println(Message.about(path, outcome));
        out().flush();
    }

    private final class Reporter implements EndpointCommands.SendListener {
        private final Progress progress;

        Reporter(Progress progress) {
            this.progress = progress;
        }

        @Override
        public void began(FilePath path, long bytes) {
            progress.begin(Message.from(path.fileName()), bytes);
        }

        @Override
        public void progress(long bytes) {
            progress.reach(bytes);
        }

        @Override
        public void sent(FilePath path) {
            progress.close();
            print(path, Message.of("cli.send.sent"));
        }

        @Override
        public void refused(FilePath path, Message reason) {
            progress.close();
            print(path, Message.of("cli.send.refused", reason));
            exitCode = ExitCode.REJECTED_OR_FAILED;
        }
    }
}
