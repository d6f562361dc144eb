package io.batchgate.loader.spi;

import io.batchgate.message.Message;
import io.batchgate.message.MessageException;

/** A failed load, script or query. The message holds no secret, and marks all that may be a field value. */
public final class WarehouseException extends MessageException {
    private final boolean isTransient;

    /** A failure that needs someone's help. */
    public WarehouseException(Message message) {
        this(message, false);
    }

    public WarehouseException(Message message, boolean isTransient) {
        super(message);
        this.isTransient = isTransient;
    }

    /** Whether the database was down, locked or full, so that the same call may work later with no one's help. */
    public boolean isTransient() {
        return isTransient;
    }
}
