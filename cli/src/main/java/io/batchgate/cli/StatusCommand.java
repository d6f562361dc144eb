package io.batchgate.cli;

import io.batchgate.gateway.ledger.model.Json;
import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.ledger.model.ReceiptJson;
import io.batchgate.gateway.service.queries.JobReport;
import io.batchgate.gateway.service.queries.StatusQueries;
import io.batchgate.naming.Parts;
import java.time.LocalDate;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.core.JsonGenerator;

@Command(
        name = "status",
        description = "Lists a business date's files, with those that are still expected, and its jobs.")
final class StatusCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private HomeOption home;

    @Option(
            names = "--date",
            paramLabel = "DATE",
            description = "Such as 20190620. Default: the newest date up to today with a file, else yesterday.")
    private @Nullable LocalDate date;

    @Option(names = "--json", description = "Prints an array of receipts, followed by the jobs.")
    private boolean json;

    StatusCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        StatusQueries operations = home.operations(terminal);
        LocalDate day = date == null ? operations.currentDate() : date;
        List<Receipt> receipts = operations.status(day);
        List<JobReport> jobs = operations.jobs(day);
        if (json) {
            printJson(receipts, jobs);
        } else if (receipts.isEmpty()) {
            terminal.out().println("No file has come or is expected for " + Parts.format(day) + ".");
        } else {
            ReceiptText.printTable(receipts, terminal.out());
            if (!jobs.isEmpty()) {
                terminal.out().println();
                JobOutput.printTable(jobs, terminal.out());
            }
            terminal.out().println("\n" + Parts.format(day) + ": " + tally(receipts));
        }
        return ExitCode.SUCCESS;
    }

    private void printJson(List<Receipt> receipts, List<JobReport> jobs) {
        try (JsonGenerator out = Json.indented(terminal.out())) {
            out.writeStartArray();
            for (Receipt receipt : receipts) {
                ReceiptJson.writeProperties(out.writeStartObject(), receipt);
                out.writeEndObject();
            }
            for (JobReport job : jobs) {
                JobOutput.writeProperties(out.writeStartObject(), job);
                out.writeEndObject();
            }
            out.writeEndArray().writeRaw('\n');
        }
    }

    private static String tally(List<Receipt> receipts) {
        return receipts.stream()
                .collect(Collectors.groupingBy(Receipt::state, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(count -> count.getValue() + " " + count.getKey())
                .collect(Collectors.joining(", "));
    }
}
