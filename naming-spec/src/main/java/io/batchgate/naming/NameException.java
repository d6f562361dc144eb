package io.batchgate.naming;

import io.batchgate.message.Message;
import io.batchgate.message.MessageException;

/** A name that is refused. The message names the wrong part, and is safe to show on a terminal. */
public final class NameException extends MessageException {
    public enum Kind {
        /** The name breaks the scheme. */
        MALFORMED,
        /** The name fits the scheme, but no feed expects it. */
        UNEXPECTED,
        /** The name belongs to another system. */
        FOREIGN
    }

    private final Kind kind;

    NameException(Kind kind, Message message) {
        super(message);
        this.kind = kind;
    }

    static NameException malformed(Message message) {
        return new NameException(Kind.MALFORMED, message);
    }

    static NameException unexpected(Message message) {
        return new NameException(Kind.UNEXPECTED, message);
    }

    public Kind kind() {
        return kind;
    }

    /** Most lookups of a name end in a refusal, so no stack trace is recorded. */
    @Override
    public synchronized Throwable fillInStackTrace() {
        return this;
    }
}
