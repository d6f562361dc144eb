package io.batchgate.loader.spi;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows that an extract asks for: those of a table, or of a query in which {@code :date} is the business date.
 *
 * @param columns the names that are wanted, in order; they match the result's in any letter case
 * @param period if set, only its rows are given, each with its time as one more value, a {@link LocalDateTime}
 */
public record Selection(
        @Nullable TableName table,
        @Nullable String query,
        List<String> columns,
        @Nullable Period period,
        LocalDate date) {
    /**
     * The rows whose value in a column is at or after {@code from}, and before {@code until}. A date stands for its start.
     *
     * @param zone in which these times are meant, and a value that has a zone of its own is read
     */
    public record Period(String column, LocalDateTime from, LocalDateTime until, ZoneId zone) {}
}
