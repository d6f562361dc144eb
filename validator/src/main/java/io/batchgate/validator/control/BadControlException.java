package io.batchgate.validator.control;

/** A control file that fits no layout, or names another file. The message is for its sender. */
public final class BadControlException extends Exception {
    public BadControlException(String message) {
        super(message);
    }
}
