package io.batchgate.transfer.pgp;

import java.io.IOException;

/** A message that must not be accepted. Its text tells the sender what is wrong and what to do. */
public final class PgpRejection extends IOException {
    /** The part of the message that is at fault. */
    public enum Kind {
        ENCRYPTION,
        SIGNATURE
    }

    private final Kind kind;

    PgpRejection(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }

    static PgpRejection encryption(String message) {
        return new PgpRejection(Kind.ENCRYPTION, message);
    }

    static PgpRejection signature(String message) {
        return new PgpRejection(Kind.SIGNATURE, message);
    }

    /** One text for all damage, since finer ones would tell whoever alters a message about its plaintext. */
    static PgpRejection damaged() {
        return encryption("the OpenPGP message is cut short or altered; encrypt the file again and send it whole, in"
                + " binary mode");
    }

    static PgpRejection trailingData() {
        return encryption("there is data after the end of the OpenPGP message; send one message in each file");
    }
}
