package io.batchgate.gateway.service.commands;

/** An intervention that does not fit the state that things are in. The message says what would. */
public final class NothingToDoException extends MessageRuntimeException {
public NothingToDoException(Message message) { super(message); }

public static NothingToDoException noLedger() { return new NothingToDoException(Message.of("service.no-ledger")); }
}
