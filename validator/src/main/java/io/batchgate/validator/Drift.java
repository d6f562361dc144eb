package io.batchgate.validator;

import io.batchgate.message.Message;
import io.batchgate.message.Translatable;
import java.util.Locale;

/**
 * A change in a source's files that the feed lets through, and that somebody should be told about.
 *
 * @param column sensitive if the name comes from the file's header
 * @param line where the change first shows
 */
public record Drift(Kind kind, Message column, long line, Message message) {
    public enum Kind implements Translatable {
        NEW_COLUMN,
        NEW_CODE;

        @Override
        public Message message() {
            return Message.ofConstant("validator.drift", this);
        }

        /** The kind as users see it, such as {@code new-code}. */
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** The kind and position. They contain no field value, and so may go into a log or an alert. */
    public Message place() {
        return Message.of("validator.place.drift", kind, column.withoutValues(), line);
    }

    /** The change for readers who may not see field values. */
    public Drift withoutValues() {
        return new Drift(kind, column.withoutValues(), line, message.withoutValues());
    }
}
