package io.batchgate.cli;

import io.batchgate.gateway.operations.FileReport;
import io.batchgate.gateway.receipts.Json;
import io.batchgate.gateway.receipts.ReceiptJson;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.NameException;
import java.io.PrintStream;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.core.JsonGenerator;

@Command(name = "show", description = "Prints one file's receipt and history.")
final class ShowCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private HomeOption home;

    @Parameters(paramLabel = "PATH", description = "Such as CBS/20190620/EDW/CBS_LOAN_20190620_ALL_D.txt")
    private FilePath path;

    @Option(names = "--json", description = "Prints the receipt as JSON, with 'history' and 'attempts' added.")
    private boolean json;

    ShowCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws NameException {
        FileReport report = home.operations(terminal).show(path);
        if (json) {
            printJson(report);
        } else {
            printText(report, terminal.out());
        }
        return ExitCode.SUCCESS;
    }

    private static void printText(FileReport report, PrintStream out) {
        out.println(report.receipt().path());
        ReceiptText.print(report.receipt(), out);
        if (!report.history().isEmpty()) {
            out.println("\nHistory");
        }
        for (FileReport.Event event : report.history()) {
            out.println("  " + ReceiptText.TIME.format(event.at()) + "  " + Table.printable(event.message()));
        }
        for (FileReport.Attempt attempt : report.attempts()) {
            out.println("\n" + attempt.step() + ", " + ReceiptText.TIME.format(attempt.started()) + " to "
                    + ReceiptText.TIME.format(attempt.ended())
                    + (attempt.exitCode() == null ? "" : ", exit code " + attempt.exitCode()));
            attempt.output().lines().forEach(line -> out.println("  " + Table.printable(line.replace('\t', ' '))));
        }
    }

    private void printJson(FileReport report) {
        try (JsonGenerator out = Json.indented(terminal.out())) {
            ReceiptJson.writeProperties(out.writeStartObject(), report.receipt());
            out.writeArrayPropertyStart("history");
            for (FileReport.Event event : report.history()) {
                Json.optional(out.writeStartObject(), "at", event.at());
                out.writeStringProperty("message", event.message()).writeEndObject();
            }
            out.writeEndArray().writeArrayPropertyStart("attempts");
            for (FileReport.Attempt attempt : report.attempts()) {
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
