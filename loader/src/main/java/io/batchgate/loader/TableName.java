package io.batchgate.loader;

import org.jspecify.annotations.Nullable;

/** A table, in lower case. {@code toString} gives {@code table} or {@code schema.table}. */
public record TableName(@Nullable String schema, String table) {
    /**
     * Reads {@code table} or {@code schema.table}.
     *
     * @throws IllegalArgumentException with a message for the feed's author
     */
    public static TableName parse(String text) {
        throw new UnsupportedOperationException();
    }
}
