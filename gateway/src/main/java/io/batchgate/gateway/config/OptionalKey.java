package io.batchgate.gateway.config;

import io.batchgate.message.Message;

/** A key that may be left out, and has no fixed default. */
final class OptionalKey<T> extends Key<T> {
    OptionalKey(String name, ValueType<T> type, Message description) {
        super(name, type, description, null);
    }
}
