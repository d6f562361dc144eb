package io.batchgate.gateway.pipeline.jobs;

import io.batchgate.gateway.config.Call;
import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.Job;
import io.batchgate.gateway.ledger.JobRun;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.pipeline.loading.Warehouses;
import io.batchgate.gateway.pipeline.steps.Outcome;
import io.batchgate.gateway.pipeline.triggers.CallRunner;
import io.batchgate.gateway.pipeline.triggers.Placeholders;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import io.batchgate.naming.Parts;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Map;

/** Does one step of a job. A failure that its own retries limit is {@code FAILED}, and an outage is {@code RETRYING}. */
public record JobSteps(CallRunner caller, Warehouses warehouses, Extraction extraction, Clock clock) {
    /** What is particular to the job that runs a feed's extract. */
    public interface Extraction {
        /** Writes the feed's file for a date. */
        Outcome extract(String feed, LocalDate date) throws IOException;

        /** Adds a run if the date's inputs call for one. */
        void addIfDue(LedgerTransaction tx, Feed feed, LocalDate date);

        /** Holds a run whose table shows a later date. Returns false if the run is to start, and judge that itself. */
        boolean holdForTable(LedgerTransaction tx, Feed feed, JobRun run, String table);
    }

    Outcome perform(Job job, Call call, LocalDate date) throws IOException {
        if (call.action() instanceof Call.Extract extract) {
            return extraction.extract(extract.feed(), date);
        }
        if (call.action() instanceof Call.Sql sql) {
            return execute(sql, date, call.timeout());
        }
        return caller.call(call, new Placeholders(Map.of("date", Parts.format(date), "job", job.id())));
    }

    private Outcome execute(Call.Sql sql, LocalDate date, Duration timeout) {
        Instant started = clock.instant();
        try {
            Message output = warehouses
                    .named(sql.database())
                    .scripts()
                    .execute(sql.script().text(), date, timeout);
            return Outcome.done(null).with(new Step.Attempt(started, clock.instant(), 0, output));
        } catch (WarehouseException e) {
            return e.isTransient()
                    ? Outcome.of(e)
                    : Outcome.of(e).with(new Step.Attempt(started, clock.instant(), 1, Message.from(e)));
        }
    }
}
