package io.batchgate.transfer.pgp;

import com.google.common.collect.Comparators;
import io.batchgate.message.Message;
import io.batchgate.message.MessageIOException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.bouncycastle.openpgp.PGPEncryptedDataGenerator;
import org.bouncycastle.openpgp.PGPException;
import org.bouncycastle.openpgp.PGPKeyPair;
import org.bouncycastle.openpgp.PGPLiteralData;
import org.bouncycastle.openpgp.PGPLiteralDataGenerator;
import org.bouncycastle.openpgp.PGPPublicKey;
import org.bouncycastle.openpgp.PGPSignature;
import org.bouncycastle.openpgp.PGPSignatureGenerator;
import org.bouncycastle.openpgp.PGPSignatureSubpacketGenerator;
import org.bouncycastle.openpgp.operator.bc.BcPublicKeyKeyEncryptionMethodGenerator;

/** Signs and encrypts what is written to it, in the form that every GnuPG reads: SEIPDv1, with AES-256. */
final class EncryptingStream extends OutputStream {
    private final PGPSignatureGenerator signature;
    private final OutputStream ciphertext;
    private final OutputStream encrypted;
    private final OutputStream literal;
    private boolean writable = true;

    EncryptingStream(OutputStream target, PGPKeyPair signer, List<PgpKey> recipients, Instant now)
            throws IOException, PGPException {
        PGPPublicKey key = signer.getPublicKey();
        // GnuPG refuses a signature that is older than its key, as it would be under a clock that lags.
        Date signedAt = Date.from(Comparators.max(now, key.getCreationTime().toInstant()));
        PGPSignatureSubpacketGenerator details = new PGPSignatureSubpacketGenerator();
        details.setSignatureCreationTime(signedAt);
        details.setIssuerFingerprint(false, key);
        signature = new PGPSignatureGenerator(Algorithms.signer(key), key);
        signature.init(PGPSignature.BINARY_DOCUMENT, signer.getPrivateKey());
        signature.setHashedSubpackets(details.generate());

        PGPEncryptedDataGenerator encryption = new PGPEncryptedDataGenerator(Algorithms.encryptor());
        for (PgpKey recipient : recipients) {
            encryption.addMethod(new BcPublicKeyKeyEncryptionMethodGenerator(recipient.material()));
        }
        ciphertext = new BufferedOutputStream(CloseShieldOutputStream.wrap(target), Pgp.BUFFER);
        encrypted = encryption.open(ciphertext, new byte[Pgp.BUFFER]);
        signature.generateOnePassVersion(false).encode(encrypted);
        literal = new PGPLiteralDataGenerator()
                .open(encrypted, PGPLiteralData.BINARY, "", signedAt, new byte[Pgp.BUFFER]);
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] buffer, int offset, int length) throws IOException {
        if (!writable) {
            throw new MessageIOException(Message.of("transfer.pgp.stream-closed"));
        }
        // Stays false if the write throws, so that a message with a hole in it is never signed.
        writable = false;
        literal.write(buffer, offset, length);
        signature.update(buffer, offset, length);
        writable = true;
    }

    @Override
    public void close() throws IOException {
        if (!writable) {
            return;
        }
        writable = false;
        literal.close();
        try {
            signature.generate().encode(encrypted);
        } catch (PGPException e) {
            throw new PgpKeyException(Message.of("transfer.pgp.signing-failed", e), e);
        }
        encrypted.close();
        ciphertext.flush();
    }
}
