package io.batchgate.transfer.pgp;

import io.batchgate.message.Message;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.bouncycastle.bcpg.PacketTags;
import org.bouncycastle.openpgp.PGPCompressedData;
import org.bouncycastle.openpgp.PGPException;
import org.bouncycastle.openpgp.PGPLiteralData;
import org.bouncycastle.openpgp.PGPOnePassSignature;
import org.bouncycastle.openpgp.PGPSignature;

/**
 * What is inside the encryption: perhaps compression, then announcements of signatures, one plaintext, and the
 * signatures. No other packet is parsed.
 */
final class SignedContent {
    private static final int MOST_SIGNATURES = 16;
    private static final int INITIAL_LIMIT = 1 << 22;
    /** A byte of plaintext is charged in up to four layers, one of which may be armored. */
    private static final int LIMIT_PER_BYTE = 8;

    private final ReadLimit limit = new ReadLimit(INITIAL_LIMIT);
    /** The innermost comes first. */
    private final Deque<Layer> layers = new ArrayDeque<>();

    private final List<PGPOnePassSignature> announced = new ArrayList<>();
    private final InputStream plaintext;
    private final SignatureCheck check;

    /** Packets, and the body of the one among them that holds the next layer or the plaintext. */
    private record Layer(Packets packets, InputStream body) {}

    SignedContent(InputStream decrypted, PartnerKey signer, Instant now) throws IOException, PGPException {
        InputStream literal = descend(Packets.binary(limit.charge(decrypted)));
        plaintext = announced.isEmpty() ? signedBeforehand(literal, signer) : literal;
        check = SignatureCheck.start(announced, signer, now);
    }

    int read(byte[] buffer, int offset, int length) throws IOException {
        int count = plaintext.read(buffer, offset, length);
        if (count > 0) {
            check.update(buffer, offset, count);
            limit.add((long) count * LIMIT_PER_BYTE);
        }
        return count;
    }

    /** Checks the signature, once all of the plaintext has been read. */
    void finish() throws IOException, PGPException {
        Packets innermost = layers.getFirst().packets();
        List<PGPSignature> signatures = new ArrayList<>();
        while (signatures.size() < announced.size()) {
            if (innermost.nextTag() != PacketTags.SIGNATURE) {
                throw PgpRejection.damaged(null);
            }
            // They close like brackets: the last announced comes first.
            signatures.add(0, new PGPSignature(innermost.stream()));
        }
        check.verify(signatures);
        for (Layer layer : layers) {
            // A decompressor may stop short of the end of its packet.
            layer.body().transferTo(OutputStream.nullOutputStream());
            layer.packets().nextTag();
            layer.packets().requireEnd();
        }
    }

    /** A file that was signed and then encrypted, in two runs, has a signed message as its plaintext. */
    private InputStream signedBeforehand(InputStream literal, PartnerKey signer) throws PgpRejection {
        PgpRejection unsigned = PgpRejection.signature(Message.of("transfer.pgp.not-signed", signer.names()));
        try {
            InputStream inner = descend(Packets.of(literal, limit).orElseThrow(() -> unsigned));
            if (announced.isEmpty()) {
                throw unsigned;
            }
            return inner;
        } catch (IOException | PGPException | RuntimeException ordinaryContent) {
            throw unsigned;
        }
    }

    private InputStream descend(Packets outer) throws IOException, PGPException {
        Packets packets = outer;
        if (packets.nextTag() == PacketTags.COMPRESSED_DATA) {
            PGPCompressedData compressed = new PGPCompressedData(packets.stream());
            layers.push(new Layer(packets, compressed.getInputStream()));
            packets = Packets.binary(limit.charge(compressed.getDataStream()));
        }
        while (packets.nextTag() == PacketTags.ONE_PASS_SIGNATURE && announced.size() < MOST_SIGNATURES) {
            announced.add(new PGPOnePassSignature(packets.stream()));
        }
        if (packets.nextTag() != PacketTags.LITERAL_DATA) {
            throw PgpRejection.signature(Message.of("transfer.pgp.unsupported-signature-form"));
        }
        InputStream literal = new PGPLiteralData(packets.stream()).getInputStream();
        layers.push(new Layer(packets, literal));
        return literal;
    }
}
