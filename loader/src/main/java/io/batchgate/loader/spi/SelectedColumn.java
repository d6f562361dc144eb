package io.batchgate.loader.spi;

/**
 * A column of an extract's table or query.
 *
 * @param type in the database's words, with its length or scale
 */
public record SelectedColumn(String name, String type, Form form) {
    /** How its values come out of the database. */
    public enum Form {
        EXACT,
        /** Exact, and with an offset that depends on the session. */
        INSTANT,
        /** As text from which the value cannot be had again. */
        INEXACT
    }
}
