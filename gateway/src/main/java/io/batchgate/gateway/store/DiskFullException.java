package io.batchgate.gateway.store;

import io.batchgate.message.Message;
import io.batchgate.message.MessageIOException;

/** The data folder's disk is below {@code min-free-space}. That is the gateway's fault, so it never rejects a file. */
public final class DiskFullException extends MessageIOException {
    DiskFullException() {
        super(Message.of("store.disk-full"));
    }
}
