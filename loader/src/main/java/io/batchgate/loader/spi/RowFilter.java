package io.batchgate.loader.spi;

import java.time.LocalDate;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table that have all of these constants, and this date and one of these load ids if those are given. No
 * row has a column that the table lacks. If the settings name no date column, every row has the date.
 *
 * @param loadIds with {@link TableChange#NO_LOAD} for the rows that have none
 * @param audit where the date and the ids are, if not where the table's loads put them now
 * @param excepted rows that are left out
 */
public record RowFilter(
        Map<String, String> constants,
        @Nullable LocalDate date,
        @Nullable Set<Long> loadIds,
        @Nullable AuditColumns audit,
        @Nullable RowFilter excepted) {
    public RowFilter(Map<String, String> constants, @Nullable LocalDate date, @Nullable Set<Long> loadIds) {
        this(constants, date, loadIds, null, null);
    }

    public static RowFilter having(Map<String, String> constants) {
        return new RowFilter(constants, null, null);
    }

    /** The rows of one file. Its date guards against an id that another database gave to another file. */
    public static RowFilter loadedBy(Set<Long> loadIds, LocalDate date) {
        return new RowFilter(Map.of(), date, loadIds);
    }

    public RowFilter by(AuditColumns columns) {
        return new RowFilter(constants, date, loadIds, columns, excepted);
    }

    public RowFilter except(@Nullable RowFilter others) {
        return new RowFilter(constants, date, loadIds, audit, others);
    }
}
