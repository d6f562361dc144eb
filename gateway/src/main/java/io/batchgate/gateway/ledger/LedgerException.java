package io.batchgate.gateway.ledger;

/** A ledger that this program cannot use. The message says what to do. */
public final class LedgerException extends RuntimeException {
    LedgerException(String message) {
        super(message);
    }
}
