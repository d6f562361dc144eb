package io.batchgate.gateway.pipeline.jobs;

import com.google.common.base.CharMatcher;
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
import io.batchgate.loader.spi.ScriptRunner;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import io.batchgate.naming.Parts;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Does one step of a job. A failure that its own retries limit is {@code FAILED}, and an outage is {@code RETRYING}. */
public record JobSteps(CallRunner caller, Warehouses warehouses, Extraction extraction, Clock clock) {
    private static final int MOST_ROWS = 100;
    private static final int LONGEST_VALUE = 200;

    @FunctionalInterface
    private interface DatabaseStep {
        Outcome run(Instant started) throws WarehouseException;
    }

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
        LocalDate start = job.periodStart(date);
        if (call.action() instanceof Call.Sql sql) {
            return attempt(call, started -> {
                Message output = scripts(sql.database()).execute(sql.script().text(), start, date, call.timeout());
                return Outcome.done(null).with(new Step.Attempt(started, clock.instant(), 0, output));
            });
        }
        if (call.action() instanceof Call.Assert assertion) {
            return attempt(
                    call,
                    started -> judge(
                            scripts(assertion.database())
                                    .firstRows(assertion.query().text(), start, date, MOST_ROWS, call.timeout()),
                            started));
        }
        return caller.call(
                call,
                new Placeholders(
                        Map.of("date", Parts.format(date), "period-start", Parts.format(start), "job", job.id())));
    }

    /** The rows are only in the attempt's output. The run's own message goes to viewers, alerts and the log. */
    private Outcome judge(ScriptRunner.FirstRows found, Instant started) {
        if (found.rows().isEmpty()) {
            return Outcome.done(null)
                    .with(new Step.Attempt(started, clock.instant(), 0, Message.of("pipeline.assertion-holds")));
        }
        Message failure = found.hasMore()
                ? Message.of("pipeline.assertion-fails-more", MOST_ROWS)
                : Message.of("pipeline.assertion-fails", found.rows().size());
        String table = Stream.concat(
                        Stream.of(line(found.columns())), found.rows().stream().map(JobSteps::line))
                .collect(Collectors.joining("\n"));
        Message output = Message.lines(List.of(failure, Message.sensitive(table)));
        return Outcome.of(Step.State.FAILED, failure).with(new Step.Attempt(started, clock.instant(), 1, output));
    }

    private static String line(List<? extends @Nullable Object> values) {
        StringJoiner line = new StringJoiner(" | ");
        for (Object value : values) {
            String text = value instanceof BigDecimal number ? number.toPlainString() : Objects.toString(value, "NULL");
            if (text.codePointCount(0, text.length()) > LONGEST_VALUE) {
                text = text.substring(0, text.offsetByCodePoints(0, LONGEST_VALUE)) + "...";
            }
            line.add(CharMatcher.javaIsoControl().replaceFrom(text, ' '));
        }
        return line.toString();
    }

    private ScriptRunner scripts(String database) {
        return warehouses.named(database).scripts();
    }

    private Outcome attempt(Call call, DatabaseStep step) {
        Instant started = clock.instant();
        try {
            return step.run(started);
        } catch (WarehouseException e) {
            if (e.isInDoubt()) {
                return Outcome.interrupted(call.idempotent(), Message.from(e));
            }
            return e.isTransient()
                    ? Outcome.of(e)
                    : Outcome.of(e).with(new Step.Attempt(started, clock.instant(), 1, Message.from(e)));
        }
    }
}
