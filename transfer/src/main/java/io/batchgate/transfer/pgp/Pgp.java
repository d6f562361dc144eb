package io.batchgate.transfer.pgp;

import io.batchgate.message.Message;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Clock;
import java.time.Instant;
import org.bouncycastle.openpgp.PGPException;

/** The {@code .pgp} wrapper: signed and encrypted, as a stream, in constant memory. */
public final class Pgp {
    static final int BUFFER = 1 << 16;

    private Pgp() {}

    /**
     * The plaintext, of which nothing may be trusted before end-of-file. Reaching that proves the message encrypted to
     * us, whole, and signed by the signer; otherwise opening or reading throws {@link PgpRejection}. A fault of {@code
     * ciphertext} passes through as itself. The caller closes {@code ciphertext}, and caps the plaintext's size.
     */
    public static InputStream decrypt(InputStream ciphertext, OwnKeys keys, PartnerKey signer, Clock clock)
            throws IOException {
        return new DecryptingStream(new ErrorTrackingStream(ciphertext), keys, signer, clock.instant());
    }

    /**
     * A stream for the plaintext. Closing it signs what was written and leaves {@code ciphertext} open, so the caller
     * discards the message if it could not write all of it.
     *
     * @throws PgpKeyException before anything is written, if either key has expired or is otherwise unfit
     */
    public static OutputStream encrypt(OutputStream ciphertext, OwnKeys keys, PartnerKey recipient, Clock clock)
            throws IOException {
        Instant now = clock.instant();
        try {
            return new EncryptingStream(ciphertext, keys.pair(keys.signingKey(now)), recipient.recipients(now), now);
        } catch (PGPException e) {
            throw new PgpKeyException(
                    Message.of("transfer.pgp.cannot-sign-and-encrypt", keys.name(), recipient.names(), e), e);
        }
    }
}
