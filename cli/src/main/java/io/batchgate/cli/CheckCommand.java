package io.batchgate.cli;

import com.google.common.base.Stopwatch;
import io.batchgate.gateway.ledger.model.Json;
import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.ledger.model.ReceiptJson;
import io.batchgate.gateway.service.commands.LocalCheck;
import io.batchgate.naming.NameException;
import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.core.JsonGenerator;

@Command(
        name = "check",
        description = {
            "Gives the gateway's verdict on a file, with no server.",
            "It uses the control file beside it if there is one, and otherwise takes the file as whole."
        })
final class CheckCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Spec
    private CommandSpec spec;

    @Mixin
    private HomeOption home;

    @Parameters(paramLabel = "FILE", description = "The data file, which may be gzipped.")
    private Path file;

    @Option(names = "--feed", paramLabel = "ID", description = "The feed. Default: the one that the file's name says.")
    private @Nullable String feed;

    @Option(names = "--json", description = "Prints the verdict as a receipt in JSON.")
    private boolean json;

    @Option(names = "--rows", description = "Prints the good rows as JSON lines, and the verdict on standard error.")
    private boolean rows;

    CheckCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new ParameterException(spec.commandLine(), "there is no file " + file);
        }
        Stopwatch time = Stopwatch.createStarted();
        try (Progress progress = new Progress(terminal);
                LocalCheck check = new LocalCheck(
                        home.settings(terminal).withoutSecrets(), file, feed, terminal.clock(), progress::follow)) {
            progress.stop();
            Optional<RowSource> goodRows = rows ? check.goodRows() : Optional.empty();
            if (goodRows.isPresent()) {
                goodRows.get().read(new JsonRows(goodRows.get().columns(), terminal.out()));
                terminal.out().flush();
            }
            print(check, time.elapsed(), rows ? terminal.err() : terminal.out());
            return check.receipt().state() == Receipt.State.REJECTED ? ExitCode.REJECTED_OR_FAILED : ExitCode.SUCCESS;
        } catch (NameException e) {
            if (json) {
                try (JsonGenerator out = Json.indented(terminal.out())) {
                    out.writeStartObject()
                            .writeStringProperty("state", "rejected")
                            .writeArrayPropertyStart("problems");
                    ReceiptJson.writeProblem(out, LocalCheck.problemOf(e), null);
                    out.writeEndArray().writeEndObject().writeRaw('\n');
                }
            }
            terminal.err().println("batchgate: " + e.getMessage());
            terminal.err()
                    .println("The gateway would refuse this name. To check the content, name its feed with --feed.");
            return ExitCode.REJECTED_OR_FAILED;
        }
    }

    private void print(LocalCheck check, Duration took, PrintStream out) {
        if (json) {
            out.writeBytes(ReceiptJson.toBytes(check.receipt()));
        } else {
            CheckSummary.print(file, check, took, out);
        }
    }
}
