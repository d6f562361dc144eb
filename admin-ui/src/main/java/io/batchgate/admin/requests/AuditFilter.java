package io.batchgate.admin.requests;

import static java.util.Objects.requireNonNullElse;

import io.batchgate.admin.errors.RequestException;
import io.batchgate.gateway.ledger.model.AuditEntry;
import io.batchgate.message.Message;
import java.time.Clock;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * The audit trail's parameters, each of which may be left out.
 *
 * @param to the last day that is searched
 * @param after the id of the last entry of the page before
 */
public record AuditFilter(
        @Nullable LocalDate from,
        @Nullable LocalDate to,
        AuditEntry.@Nullable Kind kind,
        @Nullable String text,
        @Nullable Long after) {
    private static final int USUAL_DAYS = 7;

    public LocalDate lastDay(Clock clock) {
        return to != null ? to : LocalDate.now(clock);
    }

    public LocalDate firstDay(Clock clock) {
        return from != null ? from : lastDay(clock).minusDays(USUAL_DAYS - 1);
    }

    public AuditEntry.Search search(Clock clock) {
        if (firstDay(clock).isAfter(lastDay(clock))) {
            throw RequestException.badRequest(Message.of("console.error.from-after-to"));
        }
        return new AuditEntry.Search(
                firstDay(clock).atStartOfDay(clock.getZone()).toInstant(),
                lastDay(clock).plusDays(1).atStartOfDay(clock.getZone()).toInstant(),
                kind,
                requireNonNullElse(text, "").strip(),
                after);
    }
}
