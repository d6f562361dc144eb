package io.batchgate.validator;

import java.util.Locale;

/**
 * A change in a source's files that the feed lets through, and that somebody should hear of.
 *
 * @param line where it first shows
 * @param message may quote values, which the other parts never do
 */
public record Drift(Kind kind, String column, long line, String message) {
    public enum Kind {
        NEW_COLUMN,
        NEW_CODE;

        /** The kind as users see it, such as {@code new-code}. */
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }
}
