package io.batchgate.gateway.service.commands;

/** An intervention that does not fit the state that things are in. The message says what would. */
public final class NothingToDoException extends RuntimeException {
    public NothingToDoException(String message) {
        super(message);
    }
}
