package io.batchgate.message;

import org.jspecify.annotations.Nullable;

/** A checked exception whose message is for users. */
public class MessageException extends Exception implements Translatable {
    private final Message message;

    public MessageException(Message message) {
        this.message = message;
    }

    public MessageException(Message message, @Nullable Throwable cause) {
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
