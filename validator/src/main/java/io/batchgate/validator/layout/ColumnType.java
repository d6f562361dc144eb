package io.batchgate.validator.layout;

/**
 * What a column holds.
 *
 * @param size a varchar's length in code points, or a decimal's precision; otherwise 0
 */
public record ColumnType(Kind kind, int size, int scale) {
    public enum Kind {
        TEXT,
        VARCHAR,
        INTEGER,
        BIGINT,
        DECIMAL,
        DATE,
        TIMESTAMP,
        BOOLEAN
    }

    /**
     * Reads a type as a feed spells it, such as {@code decimal(18,2)}. {@code toString} gives that spelling.
     *
     * @throws IllegalArgumentException with a message for the feed's author
     */
    public static ColumnType parse(String text) {
        throw new UnsupportedOperationException();
    }
}
