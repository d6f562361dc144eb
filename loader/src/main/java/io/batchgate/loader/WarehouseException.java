package io.batchgate.loader;

/**
 * A load or query that did not go through. A load's message says what to do, and holds no secret and no field value.
 */
public final class WarehouseException extends Exception {
    private final boolean passing;

    public WarehouseException(String message, boolean passing) {
        super(message);
        this.passing = passing;
    }

    /** Whether the database was down, locked or full, so that the same call may work later with no one's help. */
    public boolean isTransient() {
        return passing;
    }
}
