package io.batchgate.gateway.config;

import io.batchgate.message.Message;
import io.batchgate.message.MessageRuntimeException;

/** Wrong settings. Each line of the message is one error, with its file and line. */
public final class SettingsException extends MessageRuntimeException {
    public SettingsException(Message message) {
        super(message);
    }
}
