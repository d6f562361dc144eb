package io.batchgate.gateway.config;

/** Wrong settings. Each line of the message is one fault, with its file and line. */
public final class SettingsException extends RuntimeException {
    public SettingsException(String message) {
        super(message);
    }
}
