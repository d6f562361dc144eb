package io.batchgate.cli;

import io.batchgate.gateway.ledger.model.Json;
import io.batchgate.gateway.service.queries.JobReport;
import io.batchgate.naming.Parts;
import java.io.PrintStream;
import java.util.List;
import tools.jackson.core.JsonGenerator;

/** A job's state, for people and for scripts. */
final class JobOutput {
    private JobOutput() {}

    static String line(JobReport job) {
        return job.job() + " " + Parts.format(job.date()) + ": " + job.state()
                + (job.message() == null ? "" : ": " + Table.printable(job.message()));
    }

    static void printTable(List<JobReport> jobs, PrintStream out) {
        Table table = new Table("JOB", "STATE", "RUNS", "NOTE");
        jobs.forEach(job -> table.add(job.job(), job.state(), job.runs(), job.message()));
        table.print(out);
    }

    static void writeProperties(JsonGenerator json, JobReport job) {
        json.writeStringProperty("job", job.job())
                .writeStringProperty("date", Parts.format(job.date()))
                .writeStringProperty("state", job.state())
                .writeNumberProperty("runs", job.runs());
        Json.optional(json, "message", job.message());
    }
}
