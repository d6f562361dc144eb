package io.batchgate.loader.spi;

import io.batchgate.message.Message;
import io.batchgate.message.MessageException;

/** A failed load, script or query. The message holds no secret, and marks all that may be a field value. */
public final class WarehouseException extends MessageException {
    public enum Kind {
        /** The database was down, locked or full, so that the same call may work later with no one's help. */
        TRANSIENT,
        /** An outage ended a script that may have changed something, so that only a script that is safe to repeat may run again. */
        IN_DOUBT,
        /** A row broke a rule of the table, such as a unique key. */
        CONSTRAINT,
        OTHER
    }

    private final Kind kind;

    /** A failure that needs someone's help. */
    public WarehouseException(Message message) {
        this(message, Kind.OTHER);
    }

    public WarehouseException(Message message, boolean isTransient) {
        this(message, isTransient ? Kind.TRANSIENT : Kind.OTHER);
    }

    public WarehouseException(Message message, Kind kind) {
        super(message);
        this.kind = kind;
    }

    public boolean isTransient() {
        return kind == Kind.TRANSIENT;
    }

    public boolean isInDoubt() {
        return kind == Kind.IN_DOUBT;
    }

    /** The same cause in other words, for a script that may have changed something before it. */
    public WarehouseException afterChanges(Message message) {
        return new WarehouseException(message, isTransient() ? Kind.IN_DOUBT : Kind.OTHER);
    }

    public boolean brokeConstraint() {
        return kind == Kind.CONSTRAINT;
    }
}
