package io.batchgate.gateway.ledger.model;

import io.batchgate.naming.FilePath;
import io.batchgate.validator.Drift;
import io.batchgate.validator.problem.Problem;
import io.batchgate.validator.rows.RowCounts;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What has become of a file's latest upload. Parts that are not known yet are null.
 *
 * @param bytes of the unwrapped content, as is {@code sha256}
 * @param stripped how many damaged characters the feed had removed
 */
public record Receipt(
        FilePath path,
        String feed,
        @Nullable Integer version,
        State state,
        @Nullable String message,
        @Nullable OffsetDateTime received,
        @Nullable Long bytes,
        @Nullable String sha256,
        @Nullable RowCounts rows,
        long stripped,
        List<Problem> problems,
        List<Drift> drift,
        List<StepReport> steps) {

    public static final String FAR_REJECTION = "the far gateway rejected it";

    public enum State {
        EXPECTED,
        LATE,
        RECEIVING,
        WAITING,
        CHECKING,
        REJECTED,
        ACCEPTED,
        DONE,
        FAILED;

        /** Whether nothing more will happen without a person. */
        public boolean isFinal() {
            return this == DONE || this == REJECTED || this == FAILED;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public record StepReport(
            String kind,
            String name,
            String state,
            @Nullable Long rows,
            @Nullable String message) {
        /** Of all steps' messages, only a far gateway's rejection quotes fields. */
        public StepReport withoutValues() {
            return message != null && message.startsWith(FAR_REJECTION)
                    ? new StepReport(kind, name, state, rows, FAR_REJECTION)
                    : this;
        }
    }

    /** The same receipt, past its deadline. */
    public Receipt late() {
        return new Receipt(
                path,
                feed,
                version,
                State.LATE,
                message,
                received,
                bytes,
                sha256,
                rows,
                stripped,
                problems,
                drift,
                steps);
    }

    /** The same receipt with codes and positions in the place of whatever may quote a field. */
    public Receipt withoutValues() {
        return new Receipt(
                path,
                feed,
                version,
                state,
                message,
                received,
                bytes,
                sha256,
                rows,
                stripped,
                problems.stream()
                        .map(each -> new Problem(each.code(), each.line(), each.column(), each.place()))
                        .toList(),
                drift.stream()
                        .map(each -> new Drift(
                                each.kind(), each.column(), each.line(), each.kind() + " on line " + each.line()))
                        .toList(),
                steps.stream().map(StepReport::withoutValues).toList());
    }

    /** A receipt for a file of which nothing has come, or will if its date was skipped. */
    public static Receipt absent(FilePath path, String feed, boolean skipped) {
        return skipped ? bare(path, feed, State.DONE, "the date was skipped") : bare(path, feed, State.EXPECTED, null);
    }

    /** A receipt for a file of which no whole data has come. */
    public static Receipt bare(FilePath path, String feed, State state, @Nullable String message) {
        return new Receipt(
                path, feed, null, state, message, null, null, null, null, 0, List.of(), List.of(), List.of());
    }
}
