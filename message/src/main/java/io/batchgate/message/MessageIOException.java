package io.batchgate.message;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** An I/O exception whose message is for users. */
public class MessageIOException extends IOException implements Translatable {
    private final Message message;

    public MessageIOException(Message message) {
        this.message = message;
    }

    public MessageIOException(Message message, @Nullable Throwable cause) {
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
