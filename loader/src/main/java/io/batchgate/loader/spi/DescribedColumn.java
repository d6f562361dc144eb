package io.batchgate.loader.spi;

import io.batchgate.validator.layout.ColumnType;

/**
 * A column of an existing table, as a feed would have it.
 *
 * @param declared its type, in the database's words
 * @param exact whether {@code type} has just the values that the declared one has
 */
public record DescribedColumn(
        String name, String declared, ColumnType type, boolean exact, boolean required, boolean key) {}
