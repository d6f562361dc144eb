package io.batchgate.message;

import org.jspecify.annotations.Nullable;

/** A value that a user wrote and that cannot be used. The message says why. */
public class InvalidValueException extends IllegalArgumentException implements Translatable {
    private final Message message;

    public InvalidValueException(Message message) {
        this.message = message;
    }

    public InvalidValueException(Message message, @Nullable Throwable cause) {
        super(null, cause);
        this.message = message;
    }

    @Override
    public Message message() {
        return message;
    }

    /** For logs: in English, and without field values. */
    @Override
    public String getMessage() {
        return message.toString();
    }
}
