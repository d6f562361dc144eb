package io.batchgate.loader;

/**
 * Undoes a transaction whose table must be altered first, so that it can be run again afterwards. Altering it in there
 * would keep readers out until the end, and some databases would commit half a load. It is unchecked, since it passes
 * through a caller's work.
 */
final class Outgrown extends RuntimeException {
    private final transient TableShape shape;

    private final boolean missing;

    Outgrown(TableShape shape) {
        this(shape, false);
    }

    Outgrown(TableShape shape, boolean missing) {
        super("The table must follow its feed first");
        this.shape = shape;
        this.missing = missing;
    }

    /** Whether the table has to be created first. */
    boolean isMissing() {
        return missing;
    }

    TableShape shape() {
        return shape;
    }
}
