package io.batchgate.gateway.service.commands;

import io.batchgate.message.Message;
import io.batchgate.message.MessageRuntimeException;

/** An intervention that does not fit the state that things are in. The message says what would. */
public final class NothingToDoException extends MessageRuntimeException {
    public NothingToDoException(Message message) {
        super(message);
    }

    public static NothingToDoException noLedger() {
        return new NothingToDoException(Message.of("service.no-ledger"));
    }
}
