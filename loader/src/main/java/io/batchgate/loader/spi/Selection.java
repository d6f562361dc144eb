package io.batchgate.loader.spi;

import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows that an extract asks for: those of a table, or of a query in which {@code :date} is the business date.
 *
 * @param columns the names that are wanted, in order; they match the result's in any letter case
 * @param sinceColumn if set, only rows whose value there lies from the start of {@code first} to the end of {@code date}
 */
public record Selection(
        @Nullable TableName table,
        @Nullable String query,
        List<String> columns,
        @Nullable String sinceColumn,
        LocalDate first,
        LocalDate date) {}
