package io.batchgate.validator.write;

import io.batchgate.message.Message;
import io.batchgate.message.MessageIOException;

/** A value that a feed's format cannot hold. The message has its row, its column and the reason, but not the value. */
public final class UnwritableException extends MessageIOException {
    UnwritableException(Message message) {
        super(message);
    }
}
