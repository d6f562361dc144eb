package io.batchgate.gateway.pipeline.checking;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.batchgate.transfer.BackgroundHash;
import io.batchgate.validator.control.DigestAlgorithm;
import io.batchgate.validator.rows.Content;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;

/**
 * Content whose digests are calculated from the bytes that its readers read anyway. That saves a pass over the file, which
 * is a second download from an object store, and a second decryption in an encrypted one.
 */
final class DigestedContent implements Content {
    private final Submission.Bytes bytes;
    private final Map<DigestAlgorithm, MessageDigest> digests;
    private final BackgroundHash hash;
    private long hashed;

    DigestedContent(Submission.Bytes bytes, List<DigestAlgorithm> algorithms) {
        this.bytes = bytes;
        this.digests = Maps.toMap(algorithms, DigestAlgorithm::newDigest);
        this.hash = new BackgroundHash(
                (buffer, offset, length) -> digests.values().forEach(digest -> digest.update(buffer, offset, length)));
    }

    @Override
    public InputStream open() throws IOException {
        return new Reader(bytes.content().open());
    }

    /** Reads what no reader has reached, and gives a digest in hex. It gives each digest only once. */
    synchronized String finish(DigestAlgorithm algorithm) throws IOException {
        if (hashed < bytes.size()) {
            try (InputStream rest = open()) {
                rest.skipNBytes(hashed);
                IOUtils.copy(rest, OutputStream.nullOutputStream(), 64 * 1024);
            }
        }
        hash.flush();
        return HexFormat.of().formatHex(requireNonNull(digests.get(algorithm)).digest());
    }

    /** Takes of a read only what continues the bytes that are hashed. */
    private synchronized void offer(long position, byte[] buffer, int offset, int length) {
        if (position <= hashed && hashed < position + length) {
            int known = (int) (hashed - position);
            hash.update(buffer, offset + known, length - known);
            hashed = position + length;
        }
    }

    private final class Reader extends InputStream {
        private final InputStream input;
        private long position;

        Reader(InputStream input) {
            this.input = input;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return readNBytes(one, 0, 1) == 1 ? Byte.toUnsignedInt(one[0]) : -1;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            int count = input.read(buffer, offset, length);
            if (count > 0) {
                offer(position, buffer, offset, count);
                position += count;
            }
            return count;
        }

        @Override
        public long skip(long count) throws IOException {
            long skipped = input.skip(count);
            position += skipped;
            return skipped;
        }

        @Override
        public int available() throws IOException {
            return input.available();
        }

        @Override
        public void close() throws IOException {
            input.close();
        }
    }
}
