package io.batchgate.validator.problem;

import org.jspecify.annotations.Nullable;

/**
 * One thing that is wrong with a file, in words that let its sender mend it.
 *
 * @param line counts from 1 in the file as sent; null when the problem is with the file as a whole
 */
public record Problem(
        ProblemCode code, @Nullable Long line, @Nullable String column, String message) {
    public static Problem ofFile(ProblemCode code, String message) {
        return new Problem(code, null, null, message);
    }

    /** Its code and position. Unlike the message, that quotes no value, and so may go into a log or an alert. */
    public String place() {
        return code + (line == null ? "" : " on line " + line) + (column == null ? "" : " in column " + column);
    }
}
