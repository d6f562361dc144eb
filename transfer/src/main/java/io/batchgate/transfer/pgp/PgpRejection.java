package io.batchgate.transfer.pgp;

import io.batchgate.message.Message;
import io.batchgate.message.MessageIOException;
import org.jspecify.annotations.Nullable;

/** A message that must not be accepted. Its text tells the sender what is wrong and what to do. */
public final class PgpRejection extends MessageIOException {
    /** The part of the message that is at fault. */
    public enum Kind {
        ENCRYPTION,
        SIGNATURE
    }

    private final Kind kind;

    private PgpRejection(Kind kind, Message message, @Nullable Throwable cause) {
        super(message, cause);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }

    static PgpRejection encryption(Message message) {
        return new PgpRejection(Kind.ENCRYPTION, message, null);
    }

    static PgpRejection signature(Message message) {
        return new PgpRejection(Kind.SIGNATURE, message, null);
    }

    /** One text for all damage, since finer ones would tell whoever alters a message about its plaintext. */
    static PgpRejection damaged(@Nullable Throwable cause) {
        return new PgpRejection(Kind.ENCRYPTION, Message.of("transfer.pgp.damaged"), cause);
    }

    static PgpRejection trailingData() {
        return encryption(Message.of("transfer.pgp.trailing-data"));
    }
}
