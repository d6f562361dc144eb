package io.batchgate.transfer.pgp;

import io.batchgate.message.Message;
import java.time.Instant;
import java.util.Optional;
import org.bouncycastle.bcpg.PublicKeyAlgorithmTags;
import org.bouncycastle.bcpg.sig.KeyFlags;
import org.bouncycastle.openpgp.PGPPublicKey;

/**
 * A primary key or a subkey, with what its owner has declared about it.
 *
 * @param name the name of its certificate
 * @param expiry {@link Instant#MAX} if it never expires
 */
record PgpKey(PGPPublicKey material, String name, int flags, Instant expiry, boolean revoked) {
    private static final int LEAST_RSA_BITS = 2048;

    /** What a key may be used for. */
    enum Use {
        SIGNING(KeyFlags.SIGN_DATA),
        ENCRYPTION(KeyFlags.ENCRYPT_COMMS | KeyFlags.ENCRYPT_STORAGE);

        private final int flags;

        Use(int flags) {
            this.flags = flags;
        }
    }

    boolean isFor(Use use) {
        return (flags & use.flags) != 0;
    }

    Instant created() {
        return material.getCreationTime().toInstant();
    }

    /** Why it cannot be used, as in "the key … has been revoked". */
    Optional<Message> problem(Instant now) {
        if (revoked) {
            return Optional.of(Message.of("transfer.pgp.key-revoked", name));
        }
        if (!now.isBefore(expiry)) {
            return Optional.of(Message.of("transfer.pgp.key-expired", name, expiry));
        }
        if (isShort()) {
            return Optional.of(Message.of("transfer.pgp.key-too-weak", name, material.getBitStrength()));
        }
        return Optional.empty();
    }

    private boolean isShort() {
        return switch (material.getAlgorithm()) {
            case PublicKeyAlgorithmTags.RSA_GENERAL,
                    PublicKeyAlgorithmTags.DSA,
                    PublicKeyAlgorithmTags.ELGAMAL_ENCRYPT -> material.getBitStrength() < LEAST_RSA_BITS;
            default -> false;
        };
    }
}
