package io.batchgate.transfer.pgp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.Optional;
import org.apache.commons.io.input.AutoCloseInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.input.UnsynchronizedBufferedInputStream;
import org.bouncycastle.bcpg.ArmoredInputStream;
import org.bouncycastle.bcpg.BCPGInputStream;
import org.bouncycastle.bcpg.PacketTags;

/**
 * The packets of one message.
 *
 * @param raw what they are read from, armor and all
 */
record Packets(BCPGInputStream stream, InputStream raw, boolean armored) {
    private static final int PEEK_LENGTH = 64;
    private static final int PACKET_BIT = 0x80;

    /** Empty if the bytes start neither like a binary message nor like an armored one. */
    static Optional<Packets> of(InputStream bytes, ReadLimit limit) throws IOException {
        byte[] start = bytes.readNBytes(PEEK_LENGTH);
        PushbackInputStream whole = new PushbackInputStream(bytes, PEEK_LENGTH);
        whole.unread(start);
        InputStream raw = limit.charge(UnsynchronizedBufferedInputStream.builder()
                .setInputStream(whole)
                .setBufferSize(Pgp.BUFFER)
                .get());
        if (new String(start, ISO_8859_1).stripLeading().startsWith("-----BEGIN PGP MESSAGE-----")) {
            // Asked again after its end, the decoder would go on into a second message.
            InputStream decoded = AutoCloseInputStream.builder()
                    .setInputStream(CloseShieldInputStream.wrap(new ArmoredInputStream(raw)))
                    .get();
            return Optional.of(new Packets(new BCPGInputStream(decoded), raw, true));
        }
        boolean binary = start.length > 0 && (start[0] & PACKET_BIT) != 0;
        return binary ? Optional.of(binary(raw)) : Optional.empty();
    }

    static Packets binary(InputStream raw) {
        return new Packets(new BCPGInputStream(raw), raw, false);
    }

    /** The type of the next packet that means something, or -1 at the end. */
    int nextTag() throws IOException {
        while (stream.nextPacketTag() == PacketTags.MARKER || stream.nextPacketTag() == PacketTags.PADDING) {
            stream.readPacket();
        }
        return stream.nextPacketTag();
    }

    void requireEnd() throws IOException {
        if (stream.read() >= 0) {
            throw PgpRejection.trailingData();
        }
        if (armored) {
            for (int next = raw.read(); next >= 0; next = raw.read()) {
                if (!Character.isWhitespace(next)) {
                    throw PgpRejection.trailingData();
                }
            }
        }
    }
}
