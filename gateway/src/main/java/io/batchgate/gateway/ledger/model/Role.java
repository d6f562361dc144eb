package io.batchgate.gateway.ledger.model;

import io.batchgate.message.Message;
import io.batchgate.message.Translatable;
import java.util.Locale;

/** What a console user may do. Each role has the rights of those before it. */
public enum Role implements Translatable {
    /** Sees no field values, and changes nothing. */
    VIEWER,
    OPERATOR,
    /** Also manages users, and reloads the settings. */
    ADMIN;

    public boolean includes(Role other) {
        return compareTo(other) >= 0;
    }

    @Override
    public Message message() {
        return Message.ofConstant("ledger.role", this);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
