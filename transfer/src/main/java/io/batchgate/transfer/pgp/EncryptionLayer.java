package io.batchgate.transfer.pgp;

import com.google.common.collect.Streams;
import io.batchgate.message.Message;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import org.bouncycastle.bcpg.AEADEncDataPacket;
import org.bouncycastle.bcpg.PacketTags;
import org.bouncycastle.bcpg.SymmetricEncIntegrityPacket;
import org.bouncycastle.bcpg.SymmetricKeyAlgorithmTags;
import org.bouncycastle.openpgp.PGPEncryptedDataList;
import org.bouncycastle.openpgp.PGPException;
import org.bouncycastle.openpgp.PGPPublicKeyEncryptedData;
import org.bouncycastle.openpgp.PGPSessionKey;
import org.bouncycastle.openpgp.PGPSessionKeyEncryptedData;
import org.bouncycastle.openpgp.operator.bc.BcPublicKeyDataDecryptorFactory;

/** The encryption around a message that is being read. */
record EncryptionLayer(Packets packets, PGPSessionKeyEncryptedData data, InputStream content) {
    private static final int LONGEST_HEADER = 1 << 18;
    private static final int MOST_KEYS_NAMED = 5;
    private static final long HIDDEN_RECIPIENT = 0;

    static EncryptionLayer open(InputStream ciphertext, OwnKeys keys) throws IOException, PGPException {
        ReadLimit header = new ReadLimit(LONGEST_HEADER);
        Packets packets = Packets.of(ciphertext, header).orElseThrow(() -> unencrypted(keys));
        int first = packets.nextTag();
        if (first != PacketTags.PUBLIC_KEY_ENC_SESSION && first != PacketTags.SYMMETRIC_KEY_ENC_SESSION) {
            throw unencrypted(keys);
        }
        PGPEncryptedDataList list = new PGPEncryptedDataList(packets.stream());
        header.add(Long.MAX_VALUE - LONGEST_HEADER);
        if (!(list.getEncryptedData() instanceof SymmetricEncIntegrityPacket
                || list.getEncryptedData() instanceof AEADEncDataPacket)) {
            throw PgpRejection.encryption(Message.of("transfer.pgp.no-integrity-protection"));
        }
        PGPSessionKey sessionKey = sessionKey(list, keys);
        if (sessionKey.getAlgorithm() == SymmetricKeyAlgorithmTags.NULL) {
            throw unencrypted(keys);
        }
        PGPSessionKeyEncryptedData data = list.extractSessionKeyEncryptedData();
        return new EncryptionLayer(packets, data, data.getDataStream(Algorithms.decryptor(sessionKey)));
    }

    /** Reads what is left, and checks that nothing was altered or added. */
    void finish() throws IOException, PGPException {
        content.transferTo(OutputStream.nullOutputStream());
        // The AEAD formats are checked chunk by chunk, as they are read.
        boolean checkedAtEnd = data.getEncData() instanceof SymmetricEncIntegrityPacket packet
                && packet.getVersion() == SymmetricEncIntegrityPacket.VERSION_1;
        if (checkedAtEnd && !data.verify()) {
            throw PgpRejection.damaged(null);
        }
        packets.requireEnd();
    }

    private static PGPSessionKey sessionKey(PGPEncryptedDataList list, OwnKeys keys) throws PgpRejection {
        List<PGPPublicKeyEncryptedData> recipients = Streams.stream(list)
                .filter(PGPPublicKeyEncryptedData.class::isInstance)
                .map(PGPPublicKeyEncryptedData.class::cast)
                .toList();
        if (recipients.isEmpty()) {
            throw PgpRejection.encryption(Message.of("transfer.pgp.passphrase-only", keys.name()));
        }
        boolean addressedToUs = false;
        for (PGPPublicKeyEncryptedData recipient : recipients) {
            long keyId = recipient.getKeyIdentifier().getKeyId();
            for (PgpKey key : keys.decryptionKeys()) {
                if (keyId == key.material().getKeyID() || keyId == HIDDEN_RECIPIENT) {
                    try {
                        return recipient.getSessionKey(new BcPublicKeyDataDecryptorFactory(keys.pair(key)));
                    } catch (PGPException | RuntimeException doesNotFit) {
                        addressedToUs |= keyId != HIDDEN_RECIPIENT;
                    }
                }
            }
        }
        if (addressedToUs) {
            throw PgpRejection.damaged(null);
        }
        List<Object> others = recipients.stream()
                .map(recipient -> recipient.getKeyIdentifier().getKeyId())
                .<Object>map(keyId -> keyId == HIDDEN_RECIPIENT
                        ? Message.of("transfer.pgp.hidden-recipient")
                        : "%016X".formatted(keyId))
                .limit(MOST_KEYS_NAMED)
                .toList();
        throw PgpRejection.encryption(Message.of("transfer.pgp.wrong-recipient", Message.list(others), keys.name()));
    }

    private static PgpRejection unencrypted(OwnKeys keys) {
        return PgpRejection.encryption(Message.of("transfer.pgp.not-encrypted", keys.name()));
    }
}
