package io.batchgate.transfer.pgp;

import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Objects;
import org.bouncycastle.openpgp.PGPException;
import org.jspecify.annotations.Nullable;

/** The plaintext of a message. It ends only if every check passes, and it decides what a failure is called. */
final class DecryptingStream extends InputStream {
    private final ErrorTrackingStream source;
    private final EncryptionLayer encryption;
    private final SignedContent content;
    private boolean verified;
    private @Nullable PgpRejection rejection;

    DecryptingStream(ErrorTrackingStream source, OwnKeys keys, PartnerKey signer, Instant now) throws IOException {
        this.source = source;
        try {
            encryption = EncryptionLayer.open(source, keys);
        } catch (IOException | PGPException | RuntimeException e) {
            throw explain(e);
        }
        try {
            content = new SignedContent(encryption.content(), signer, now);
        } catch (IOException | PGPException | RuntimeException e) {
            throw explainInside(e);
        }
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, buffer.length);
        source.throwFault();
        if (rejection != null) {
            throw rejection;
        }
        if (length == 0) {
            return 0;
        }
        if (verified) {
            return -1;
        }
        try {
            int count = content.read(buffer, offset, length);
            if (count >= 0) {
                return count;
            }
            content.finish();
        } catch (IOException | PGPException | RuntimeException e) {
            rejection = explainInside(e);
            throw rejection;
        }
        try {
            encryption.finish();
        } catch (IOException | PGPException | RuntimeException e) {
            rejection = explain(e);
            throw rejection;
        }
        source.throwFault();
        verified = true;
        return -1;
    }

    /** Damage can look like any fault of the content, so that is believed only if the encryption proves whole. */
    private PgpRejection explainInside(Exception failure) throws IOException {
        try {
            encryption.finish();
        } catch (IOException | PGPException | RuntimeException e) {
            return explain(e);
        }
        return explain(failure);
    }

    /** Bouncy Castle meets malformed input with unchecked exceptions too. */
    private PgpRejection explain(Exception failure) throws IOException {
        source.throwFault();
        return failure instanceof PgpRejection explained ? explained : PgpRejection.damaged(failure);
    }
}
