package io.batchgate.transfer.pgp;

import java.io.IOException;

/** A key cannot do what is asked of it, as when it has expired. */
public final class PgpKeyException extends IOException {
    PgpKeyException(String message) {
        super(message);
    }

    PgpKeyException(String message, Throwable cause) {
        super(message, cause);
    }
}
