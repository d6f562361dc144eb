package io.batchgate.gateway.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.io.IOUtils;

/**
 * Turns stored bytes into content and back, wherever they lie. A file is bound to its name, so it cannot be swapped for another.
 *
 * @param allowsClear whether files from before the encryption may still be there. Otherwise such a file is damaged.
 */
public record Encryption(Keyring keys, boolean allowsClear) {
    public static final Encryption NONE = new Encryption(Keyring.NONE, true);

    boolean encrypts() {
        return keys.primaryId() != null;
    }

    /** The content of a finished file. It takes over the channel. */
    SeekableByteChannel open(SeekableByteChannel stored, String name) throws IOException {
        return open(stored, name, true);
    }

    /** The same for what there is of a file that may not be finished. */
    SeekableByteChannel openUnfinished(SeekableByteChannel stored, String name) throws IOException {
        return open(stored, name, false);
    }

    /** Whether a file is encrypted as a new one would be. */
    boolean isCurrent(SeekableByteChannel stored, String name) throws IOException {
        return Objects.equals(header(stored, name).map(EncryptionHeader::keyId).orElse(null), keys.primaryId());
    }

    /** Starts a file that is only appended to, and is of no use unless it is finished. */
    SpoolFile create(Path file, String name) throws IOException {
        return encrypts() ? EncryptedSpoolFile.create(file, name, this) : PlainSpoolFile.open(file, 0);
    }

    /** Starts or continues a file that may be interrupted. It keeps at most so many bytes. */
    SpoolFile resume(Path file, String name, long kept) throws IOException {
        return encrypts() ? EncryptedSpoolFile.resume(file, name, this, kept) : PlainSpoolFile.open(file, kept);
    }

    /** Copies bytes from the start until there are enough, or the rest cannot be decrypted. Returns their number. */
    static long copyIntact(SeekableByteChannel content, long most, SpoolFile.Sink sink) throws IOException {
        return readIntact(content, 0, most, sink);
    }

    /** How far {@link #copyIntact} would get, if the bytes before {@code from} are known to be intact. */
    static long intactEnd(SeekableByteChannel content, long from, long most) throws IOException {
        return readIntact(content, from - from % SlotFile.CAPACITY, most, (offset, bytes, start, length) -> {});
    }

    private static long readIntact(SeekableByteChannel content, long from, long most, SpoolFile.Sink sink)
            throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(SlotFile.CAPACITY);
        long done = from;
        try {
            content.position(from);
            while (done < most
                    && IOUtils.read(content, buffer.clear().limit((int) Math.min(most - done, buffer.capacity())))
                            > 0) {
                sink.write(done, buffer.array(), 0, buffer.position());
                done += buffer.position();
            }
            return done;
        } catch (DamagedBlobException e) {
            return done;
        }
    }

    private SeekableByteChannel open(SeekableByteChannel stored, String name, boolean finished) throws IOException {
        try {
            EncryptionHeader header = header(stored, name).orElse(null);
            if (header == null && (allowsClear || (!finished && stored.size() == 0))) {
                return stored.position(0);
            }
            if (header == null || (finished && header.form() != EncryptionHeader.Form.STREAM)) {
                throw new DamagedBlobException(name);
            }
            StreamCipher cipher = keys.cipher(header.keyId(), name);
            if (header.form() == EncryptionHeader.Form.SLOTS) {
                return new SlotFile(stored, name, cipher).reader();
            }
            return finished
                    ? DecryptingChannel.ofWhole(stored, name, cipher)
                    : DecryptingChannel.ofUnfinished(stored, name, cipher);
        } catch (IOException | RuntimeException e) {
            IOUtils.closeQuietly(stored);
            throw e;
        }
    }

    private Optional<EncryptionHeader> header(SeekableByteChannel stored, String name) throws IOException {
        return keys.isEmpty() ? Optional.empty() : EncryptionHeader.read(stored, name, keys);
    }
}
