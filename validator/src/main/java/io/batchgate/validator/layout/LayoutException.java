package io.batchgate.validator.layout;

import io.batchgate.message.InvalidValueException;
import io.batchgate.message.Message;

/** Settings of a format or column that cannot work. The message is for the feed's author. */
public final class LayoutException extends InvalidValueException {
    private final String key;

    public LayoutException(String key, Message message) {
        super(message);
        this.key = key;
    }

    LayoutException(String key, Message message, Throwable cause) {
        super(message, cause);
        this.key = key;
    }

    /** The setting at fault, as a feed spells it. */
    public String key() {
        return key;
    }
}
