package io.batchgate.loader.spi;

import java.time.LocalDate;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table that have all of these constants, and this date and one of these load ids if those are given. No
 * row has a column that the table lacks.
 */
public record RowFilter(
        Map<String, String> constants,
        @Nullable LocalDate date,
        @Nullable Set<Long> loadIds) {
    public static RowFilter having(Map<String, String> constants) {
        return new RowFilter(constants, null, null);
    }

    /** The rows of one file. Its date guards against an id that another database gave to another file. */
    public static RowFilter loadedBy(Set<Long> loadIds, LocalDate date) {
        return new RowFilter(Map.of(), date, loadIds);
    }
}
