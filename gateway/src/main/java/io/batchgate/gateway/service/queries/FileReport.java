package io.batchgate.gateway.service.queries;

import io.batchgate.gateway.ledger.History;
import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.message.Message;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file's receipt, and how it came about. */
public record FileReport(Receipt receipt, List<Event> history, List<Attempt> attempts) {
    public record Event(OffsetDateTime at, Message message) {
        public static List<Event> of(List<History.Event> events, ZoneId zone) {
            return events.stream()
                    .map(event -> new Event(local(event.at(), zone), event.message()))
                    .toList();
        }
    }

    private static OffsetDateTime local(Instant time, ZoneId zone) {
        return time.truncatedTo(ChronoUnit.SECONDS).atZone(zone).toOffsetDateTime();
    }

    /** One start of a step's command. It has no exit code if it did not start, or was ended. */
    public record Attempt(
            String step,
            OffsetDateTime started,
            OffsetDateTime ended,
            @Nullable Integer exitCode,
            Message output) {
        public Attempt withoutOutput() {
            return new Attempt(step, started, ended, exitCode, Message.from(""));
        }

        public static Attempt of(String step, Step.Attempt attempt, ZoneId zone) {
            return new Attempt(
                    step,
                    local(attempt.started(), zone),
                    local(attempt.ended(), zone),
                    attempt.exitCode(),
                    attempt.output());
        }
    }
}
