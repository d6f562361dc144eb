package io.batchgate.validator.layout;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One column of a feed.
 *
 * @param heading what a header calls the column, if not its name
 * @param values the only codes allowed; empty allows any
 * @param pattern java.time letters for a date or timestamp, with {@code y} as the year
 * @param baseYear the first year that a two-digit year can mean
 */
public record Column(
        String name,
        ColumnType type,
        @Nullable String heading,
        boolean required,
        boolean key,
        List<String> values,
        @Nullable String pattern,
        @Nullable Integer baseYear) {}
