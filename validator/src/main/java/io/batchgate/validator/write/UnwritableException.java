package io.batchgate.validator.write;

import java.io.IOException;

/** A value that a feed's format cannot hold. The message has its row, its column and the reason, but not the value. */
public final class UnwritableException extends IOException {
    UnwritableException(String message) {
        super(message);
    }
}
