package io.batchgate.cli;

import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.ledger.model.ReceiptJson;
import io.batchgate.gateway.service.queries.JobReport;
import io.batchgate.gateway.service.queries.StatusQueries;
import io.batchgate.message.Message;
import io.batchgate.naming.Parts;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.core.JsonGenerator;

@Command(name = "status")
final class StatusCommand extends HomeCommand {
    @Option(names = "--date", paramLabel = "DATE")
    private @Nullable LocalDate date;

    @Option(names = "--json")
    private boolean json;

    @Override
    public Integer call() {
        StatusQueries queries = queries();
        LocalDate day = date == null ? queries.currentDate() : date;
        List<Receipt> receipts = queries.status(day);
        List<JobReport> jobs = queries.jobs(day);
        if (json) {
            out().printJson(generator -> write(generator, receipts, jobs));
        } else if (receipts.isEmpty()) {
            out().println(Message.of("cli.status.no-files", Parts.format(day)));
        } else {
            ReceiptText.printTable(receipts, out());
            if (!jobs.isEmpty()) {
                out().println();
                JobOutput.printTable(jobs, out());
            }
            out().println();
            out().println(Message.about(Parts.format(day), tally(receipts)));
        }
        return ExitCode.SUCCESS;
    }

    private void write(JsonGenerator generator, List<Receipt> receipts, List<JobReport> jobs) {
        generator.writeStartArray();
        for (Receipt receipt : receipts) {
            ReceiptJson.writeProperties(generator.writeStartObject(), receipt, out().language());
            generator.writeEndObject();
        }
        for (JobReport job : jobs) {
            JobOutput.writeProperties(generator.writeStartObject(), job, out().language());
            generator.writeEndObject();
        }
        generator.writeEndArray();
    }

    private static Message tally(List<Receipt> receipts) {
        Map<Receipt.State, Long> counts =
                receipts.stream().collect(Collectors.groupingBy(Receipt::state, TreeMap::new, Collectors.counting()));
        return Message.list(counts.entrySet().stream()
                .map(count -> Message.of("cli.status.count", count.getValue(), count.getKey()))
                .toList());
    }
}
