package io.batchgate.cli;

import io.batchgate.gateway.service.commands.EndpointCommands;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.NameException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "send",
        description =
                "Uploads files of the scheme to an endpoint, each with a control file. A cut upload resumes when it is run again.")
final class SendCommand implements Callable<Integer>, EndpointCommands.SendListener {
    private final Terminal terminal;
    private final Progress progress;
    private int exitCode = ExitCode.SUCCESS;

    @Spec
    private CommandSpec spec;

    @Mixin
    private HomeOption home;

    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "Data files, named by the scheme. Control files among them are passed over.")
    private List<Path> files;

    @Option(names = "--to", required = true, paramLabel = "ENDPOINT", description = "A name under 'endpoints'.")
    private String endpoint;

    @Option(names = "--target", required = true, paramLabel = "TGT", description = "The system that the files are for.")
    private String target;

    @Option(names = "--wait", description = "Waits until the far gateway's receipts say done, rejected or failed.")
    private boolean waits;

    @Option(names = "--timeout", paramLabel = "TIME", description = "For --wait, such as 30m. Default: no limit.")
    private @Nullable Duration timeout;

    SendCommand(Terminal terminal) {
        this.terminal = terminal;
        this.progress = new Progress(terminal);
    }

    @Override
    public Integer call() throws IOException, NameException {
        List<Path> data = files.stream()
                .filter(file -> !file.toString().toLowerCase(Locale.ROOT).endsWith(".ok"))
                .toList();
        for (Path file : data) {
            if (!Files.isRegularFile(file)) {
                throw new ParameterException(spec.commandLine(), "there is no file " + file);
            }
        }
        EndpointCommands exchange = new EndpointCommands(home.settings(terminal), terminal.clock());
        List<FilePath> sent;
        try (progress) {
            sent = exchange.send(data, endpoint, target, this);
        }
        if (waits) {
            exchange.awaitReceipts(sent, endpoint, timeout, this::settled);
        }
        return exitCode;
    }

    @Override
    public void began(FilePath path, long bytes) {
        progress.begin(path.fileName(), bytes);
    }

    @Override
    public void progress(long bytes) {
        progress.reach(bytes);
    }

    @Override
    public void sent(FilePath path) {
        say(path, "sent");
    }

    @Override
    public void refused(FilePath path, String reason) {
        say(path, "refused: " + reason);
        exitCode = ExitCode.REJECTED_OR_FAILED;
    }

    private void settled(EndpointCommands.FarState far) {
        say(far.path(), far.state() + (far.note().isEmpty() ? "" : ": " + far.note()));
        if (far.isFinal() && !far.state().equals("done")) {
            exitCode = ExitCode.REJECTED_OR_FAILED;
        } else if (!far.isFinal() && exitCode == ExitCode.SUCCESS) {
            exitCode = ExitCode.TIMED_OUT;
        }
    }

    private void say(FilePath path, String text) {
        progress.close();
        terminal.out().println(path + ": " + Table.printable(text));
        terminal.out().flush();
    }
}
