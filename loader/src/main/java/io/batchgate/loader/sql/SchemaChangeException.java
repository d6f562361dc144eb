package io.batchgate.loader.sql;

/**
 * The signal that undoes a transaction whose table must be altered first, so that it can be run again afterwards.
 * Altering the table inside it would block readers until the end, and some databases would commit half a load. It is
 * unchecked, since it passes through a caller's work.
 */
final class SchemaChangeException extends RuntimeException {
    final transient RequiredColumns required;

    /** Whether the table has to be created first. */
    final boolean missing;

    SchemaChangeException(RequiredColumns required, boolean missing) {
        this.required = required;
        this.missing = missing;
    }
}
