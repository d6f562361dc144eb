package io.batchgate.transfer.endpoint;

import io.batchgate.message.Message;
import io.batchgate.message.MessageIOException;
import org.jspecify.annotations.Nullable;

/** Something went wrong on the way to an endpoint, or at it. The message says what to do, and holds no secret. */
public class EndpointException extends MessageIOException {
    private final boolean refusal;

    public EndpointException(Message message, @Nullable Throwable cause) {
        this(message, cause, false);
    }

    private EndpointException(Message message, @Nullable Throwable cause, boolean refusal) {
        super(message, cause);
        this.refusal = refusal;
    }

    /** A remote gateway's answer that it does not accept this name or file, which trying again will not change. */
    public static EndpointException refusal(Message message) {
        return new EndpointException(message, null, true);
    }

    public boolean isRefusal() {
        return refusal;
    }
}
