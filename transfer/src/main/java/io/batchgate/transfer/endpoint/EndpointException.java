package io.batchgate.transfer.endpoint;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Something went wrong on the way to an endpoint, or at it. The message says what to do, and holds no secret. */
public class EndpointException extends IOException {
    private final boolean refusal;

    public EndpointException(String message, @Nullable Throwable cause) {
        this(message, cause, false);
    }

    private EndpointException(String message, @Nullable Throwable cause, boolean refusal) {
        super(message, cause);
        this.refusal = refusal;
    }

    /** A far gateway's answer that it does not take this name or file, which trying again will not change. */
    public static EndpointException refusal(String message) {
        return new EndpointException(message, null, true);
    }

    public boolean isRefusal() {
        return refusal;
    }
}
