package io.batchgate.loader;

/**
 * Undoes a transaction whose table must be altered first, so that it can be run again afterwards. Altering it in there
 * would keep readers out until the end, and some databases would commit half a load. It is unchecked, since it passes
 * through a caller's work.
 */
final class Outgrown extends RuntimeException {
    private final transient TableShape shape;

    Outgrown(TableShape shape) {
        super("The table must follow its feed first");
        this.shape = shape;
    }

    TableShape shape() {
        return shape;
    }
}
