package io.batchgate.naming;

/** A name that is refused. The message names the wrong part, and is safe to show on a terminal. */
public final class NameException extends Exception {
    public enum Kind {
        /** The name breaks the scheme. */
        MALFORMED,
        /** The name fits the scheme, but no feed expects it. */
        UNEXPECTED,
        /** The name belongs to another system. */
        FOREIGN
    }

    private final Kind kind;

    NameException(Kind kind, String message) {
        // A refusal is an answer, and most lookups of a name end in one, so it records no stack.
        super(message, null, false, false);
        this.kind = kind;
    }

    static NameException malformed(String message) {
        return new NameException(Kind.MALFORMED, message);
    }

    static NameException unexpected(String message) {
        return new NameException(Kind.UNEXPECTED, message);
    }

    public Kind kind() {
        return kind;
    }
}
