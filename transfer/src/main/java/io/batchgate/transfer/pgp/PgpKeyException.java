package io.batchgate.transfer.pgp;

import io.batchgate.message.Message;
import io.batchgate.message.MessageIOException;

/** A key cannot do what is asked of it, as when it has expired. */
public final class PgpKeyException extends MessageIOException {
    PgpKeyException(Message message) {
        super(message);
    }

    PgpKeyException(Message message, Throwable cause) {
        super(message, cause);
    }
}
