package io.batchgate.gateway.operations;

import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.receipts.Receipt;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A file's receipt, and how it came about. */
public record FileReport(Receipt receipt, List<Event> history, List<Attempt> attempts) {
    public record Event(OffsetDateTime at, String message) {}

    /** One start of a step's command. It has no exit code if it did not start, or was ended. */
    public record Attempt(
            String step,
            OffsetDateTime started,
            OffsetDateTime ended,
            @Nullable Integer exitCode,
            String output) {
        static Attempt of(String step, Step.Attempt attempt, Function<Instant, OffsetDateTime> local) {
            return new Attempt(
                    step,
                    local.apply(attempt.started()),
                    local.apply(attempt.ended()),
                    attempt.exitCode(),
                    attempt.output());
        }
    }
}
