package io.batchgate.gateway.ledger;

import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which rows one file of an extract with a {@code since-column} holds. Times are values of that column, in microseconds.
 *
 * @param start where its query began
 * @param resume where the next file's query begins
 * @param low the time of its oldest row, as {@code high} is of its newest; null if it has none
 * @param identifiedBy the names of the columns that its digests are of, a line each
 * @param hasDigests whether the ledger has the digests of those of its rows that another file's query may see too
 * @param unfinished whether the next run has to write it again
 */
public record ExtractedFile(
        LocalDate date,
        int batch,
        long start,
        long resume,
        @Nullable Long low,
        @Nullable Long high,
        String identifiedBy,
        boolean hasDigests,
        boolean unfinished,
        Instant extracted) {
    public List<String> identity() {
        return identifiedBy.lines().toList();
    }

    /** Whether the span from its oldest row to its newest meets this one. Both ends count. */
    public boolean overlaps(long from, long to) {
        return low != null && high != null && low <= to && high >= from;
    }
}
