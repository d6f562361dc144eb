package io.batchgate.gateway.operations;

/** An intervention that does not fit the state that things are in. The message says what would. */
public final class NothingToDoException extends RuntimeException {
    NothingToDoException(String message) {
        super(message);
    }
}
