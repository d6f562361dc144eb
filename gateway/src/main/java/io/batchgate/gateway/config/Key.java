package io.batchgate.gateway.config;

import io.batchgate.message.Message;
import org.jspecify.annotations.Nullable;

/** The definition of one key in the settings. Unless it is an {@link OptionalKey}, it has a default or is required. */
sealed class Key<T> permits OptionalKey {
    final String name;
    final ValueType<T> type;
    final Message description;
    /** The value as a user would write it: a scalar, a list of scalars, or an empty map. */
    final @Nullable Object defaultValue;

    Key(String name, ValueType<T> type, Message description, @Nullable Object defaultValue) {
        this.name = name;
        this.type = type;
        this.description = description;
        this.defaultValue = defaultValue;
    }
}
