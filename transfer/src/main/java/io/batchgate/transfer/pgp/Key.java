package io.batchgate.transfer.pgp;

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
record Key(PGPPublicKey material, String name, int flags, Instant expiry, boolean revoked) {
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
    Optional<String> problem(Instant now) {
        if (revoked) {
            return Optional.of("the key " + name + " has been revoked");
        }
        if (!now.isBefore(expiry)) {
            return Optional.of("the key " + name + " expired on " + expiry);
        }
        if (isShort()) {
            return Optional.of("the key " + name + " is too weak, with " + material.getBitStrength() + " bits");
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
