package io.batchgate.gateway.pipeline.jobs;

import io.batchgate.gateway.config.Call;
import io.batchgate.gateway.config.Job;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.pipeline.loading.Warehouses;
import io.batchgate.gateway.pipeline.triggers.CallRunner;
import io.batchgate.gateway.pipeline.triggers.Placeholders;
import io.batchgate.loader.WarehouseException;
import io.batchgate.naming.Parts;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Does one step of a job. */
public record JobSteps(CallRunner caller, Warehouses warehouses, Extraction extraction, Clock clock) {
    /** Writes a feed's file for a date. */
    @FunctionalInterface
    public interface Extraction {
        Result extract(String feed, LocalDate date) throws IOException;
    }

    /**
     * How one try went.
     *
     * @param fault null if it succeeded
     * @param passing whether nothing was done, and the cause will go away by itself
     */
    public record Result(
            Step.@Nullable Attempt attempt, @Nullable String fault, boolean passing) {}

    Result perform(Job job, Call call, LocalDate date) {
        try {
            if (call.action() instanceof Call.Extract extract) {
                return extraction.extract(extract.feed(), date);
            }
            if (call.action() instanceof Call.Sql sql) {
                return execute(sql, date, call.timeout());
            }
            CallRunner.Result result =
                    caller.call(call, new Placeholders(Map.of("date", Parts.format(date), "job", job.id())));
            return new Result(result.attempt(), result.fault(), false);
        } catch (IOException e) {
            return new Result(null, "the gateway had a fault: " + e.getMessage(), true);
        }
    }

    private Result execute(Call.Sql sql, LocalDate date, Duration timeout) {
        Instant started = clock.instant();
        try {
            String script = Files.readString(sql.file()).replaceFirst("^\uFEFF", "");
            String output = warehouses.named(sql.database()).execute(script, date, timeout);
            return new Result(new Step.Attempt(started, clock.instant(), 0, output), null, false);
        } catch (IOException e) {
            return new Result(null, "the file cannot be read as UTF-8: " + e, false);
        } catch (WarehouseException e) {
            String fault = String.valueOf(e.getMessage());
            return new Result(
                    e.isTransient() ? null : new Step.Attempt(started, clock.instant(), 1, fault),
                    fault,
                    e.isTransient());
        }
    }
}
