package io.batchgate.gateway.service.queries;

import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.ledger.model.StatusItem;
import io.batchgate.validator.rows.RowCounts;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of one path. For a viewer, whatever may quote a field is null or empty.
 *
 * @param versions oldest first
 * @param problems those of the receipt
 * @param steps of all versions, in order
 * @param siblings the other paths of this feed and date
 * @param actions those that fit its state; none for a viewer
 */
public record FileDetails(
        StatusItem item,
        Receipt receipt,
        List<FileReport.Event> timeline,
        List<VersionLine> versions,
        List<ProblemLine> problems,
        boolean hasRejects,
        List<StepLine> steps,
        List<String> siblings,
        Set<Action> actions) {

    /**
     * One acknowledged upload.
     *
     * @param state waiting, checking, rejected, accepted, repeated or withdrawn
     * @param inForce whether it is the one that targets get
     * @param removed whether retention has taken its bytes
     */
    public record VersionLine(
            @Nullable Integer number,
            String state,
            boolean inForce,
            boolean removed,
            String sender,
            String name,
            Instant received,
            long bytes,
            @Nullable String sha256,
            @Nullable RowCounts rows) {}

    /** Has the offending record as {@code text}, cut to a length that a page can show. */
    public record ProblemLine(
            String code,
            @Nullable Long line,
            @Nullable String column,
            @Nullable String message,
            @Nullable String text) {}

    /** Is {@code current} until a newer version, a rerun or a withdrawal takes its place. */
    public record StepLine(
            @Nullable Integer version,
            boolean current,
            String kind,
            String name,
            String state,
            @Nullable Long rows,
            @Nullable String message,
            List<FileReport.Attempt> attempts) {}
}
