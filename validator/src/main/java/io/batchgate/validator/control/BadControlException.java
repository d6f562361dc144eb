package io.batchgate.validator.control;

import io.batchgate.message.Message;
import io.batchgate.message.MessageException;

/** A control file that fits no layout, or names another file. The message is for its sender. */
public final class BadControlException extends MessageException {
    public BadControlException(Message message) {
        super(message);
    }
}
