package io.batchgate.message;

import org.jspecify.annotations.Nullable;

/** An unchecked exception whose message is for users. */
public class MessageRuntimeException extends RuntimeException implements Translatable {
    private final Message message;

    public MessageRuntimeException(Message message) {
        this.message = message;
    }

    public MessageRuntimeException(Message message, @Nullable Throwable cause) {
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
