package io.batchgate.gateway.operations;

import io.batchgate.gateway.receipts.Receipt;
import java.time.OffsetDateTime;
import java.util.List;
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
            String output) {}
}
