package io.batchgate.cli;

import io.batchgate.gateway.ledger.model.Json;
import io.batchgate.gateway.ledger.model.ReceiptJson;
import io.batchgate.gateway.service.queries.FileReport;
import io.batchgate.gateway.service.queries.JobReport;
import io.batchgate.gateway.service.queries.StatusQueries;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.NameException;
import java.io.PrintStream;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.core.JsonGenerator;

@Command(name = "show", description = "Prints one file's receipt and history, or a job's state and runs.")
final class ShowCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private HomeOption home;

    @Parameters(
            paramLabel = "PATH",
            description = "Such as CBS/20190620/EDW/CBS_LOAN_20190620_ALL_D.txt or, with --date, a job.")
    private String subject;

    @Option(names = "--date", paramLabel = "DATE", description = "The job's business date, such as 20190620.")
    private @Nullable LocalDate date;

    @Option(names = "--json", description = "Prints JSON, with 'history' and 'attempts'.")
    private boolean json;

    ShowCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws NameException {
        StatusQueries operations = home.operations(terminal);
        if (date == null) {
            FileReport file = operations.show(FilePath.parse(subject));
            print(
                    out -> ReceiptJson.writeProperties(out, file.receipt()),
                    out -> {
                        out.println(file.receipt().path());
                        ReceiptText.print(file.receipt(), out);
                    },
                    file.history(),
                    file.attempts());
        } else {
            JobReport job = operations.job(subject, date);
            print(
                    out -> JobOutput.writeProperties(out, job),
                    out -> out.println(JobOutput.line(job)),
                    job.history(),
                    job.attempts());
        }
        return ExitCode.SUCCESS;
    }

    private void print(
            Consumer<JsonGenerator> properties,
            Consumer<PrintStream> heading,
            List<FileReport.Event> history,
            List<FileReport.Attempt> attempts) {
        if (json) {
            printJson(properties, history, attempts);
            return;
        }
        PrintStream out = terminal.out();
        heading.accept(out);
        if (!history.isEmpty()) {
            out.println("\nHistory");
        }
        for (FileReport.Event event : history) {
            out.println("  " + ReceiptText.TIME.format(event.at()) + "  " + Table.printable(event.message()));
        }
        for (FileReport.Attempt attempt : attempts) {
            out.println("\n" + attempt.step() + ", " + ReceiptText.TIME.format(attempt.started()) + " to "
                    + ReceiptText.TIME.format(attempt.ended())
                    + (attempt.exitCode() == null ? "" : ", exit code " + attempt.exitCode()));
            attempt.output().lines().forEach(line -> out.println("  " + Table.printable(line.replace('\t', ' '))));
        }
    }

    private void printJson(
            Consumer<JsonGenerator> properties, List<FileReport.Event> history, List<FileReport.Attempt> attempts) {
        try (JsonGenerator out = Json.indented(terminal.out())) {
            properties.accept(out.writeStartObject());
            out.writeArrayPropertyStart("history");
            for (FileReport.Event event : history) {
                Json.optional(out.writeStartObject(), "at", event.at());
                out.writeStringProperty("message", event.message()).writeEndObject();
            }
            out.writeEndArray().writeArrayPropertyStart("attempts");
            for (FileReport.Attempt attempt : attempts) {
                out.writeStartObject().writeStringProperty("step", attempt.step());
                Json.optional(out, "started", attempt.started());
                Json.optional(out, "ended", attempt.ended());
                Json.optional(out, "exit-code", attempt.exitCode());
                out.writeStringProperty("output", attempt.output()).writeEndObject();
            }
            out.writeEndArray().writeEndObject().writeRaw('\n');
        }
    }
}
