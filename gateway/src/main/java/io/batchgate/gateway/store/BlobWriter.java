package io.batchgate.gateway.store;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.batchgate.message.Message;
import io.batchgate.message.MessageIOException;
import io.batchgate.validator.control.DigestAlgorithm;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Writes one file of the store, and hashes it on the way. Writes may come in any order, so it tracks which bytes are
 * really there. It is for one thread at a time.
 */
public final class BlobWriter implements Closeable {
    private static final int SPACE_CHECK_INTERVAL = 8 << 20;
    /** Two intervals, of which one is being synced, and the writes that completed them. */
    static final int MOST_UNSYNCED = 2 * SPACE_CHECK_INTERVAL + (2 << 20);

    private static final int MOST_HOLES = 10_000;
    private static final int BUFFER = 1 << 16;

    private static final ExecutorService SYNCS = Executors.newFixedThreadPool(
            2,
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("sync-%d").build());

    private final Blob blob;
    private final SpoolFile file;
    private final DiskSpace space;
    private final Destination destination;
    private final @Nullable SeekableByteChannel original;
    private final RangeSet<Long> present = TreeRangeSet.create();
    private final MessageDigest digest = DigestAlgorithm.SHA256.newDigest();

    /** How many bytes the file had before. They stand wherever they are not written over. */
    private long inherited;

    private Future<Boolean> syncing = CompletableFuture.completedFuture(true);
    private long size;
    private long hashed;
    private long sinceSpaceCheck;
    private boolean written;
    private boolean rewritten;

    /** What becomes of the file. */
    @FunctionalInterface
    interface Destination {
        /** Follows each write. */
        default void written() {}

        /** May do now what {@link #publish} would have to do. */
        default void idle(BlobWriter writer) throws IOException {}

        /** Makes the complete file a durable blob. */
        void publish(BlobWriter writer) throws IOException;

        /** Follows the close of the file, published or not. */
        default void cleanUp() throws IOException {}
    }

    BlobWriter(
            Blob blob,
            SpoolFile file,
            DiskSpace space,
            Destination destination,
            @Nullable SeekableByteChannel original,
            long inherited) {
        this.blob = blob;
        this.file = file;
        this.space = space;
        this.destination = destination;
        this.original = original;
        this.inherited = inherited;
        this.size = inherited;
    }

    public long size() {
        return size;
    }

    /**
     * How many bytes from the start a resumed upload can build on. Old bytes behind new ones do not count: they are
     * the rest of another file.
     */
    public long intact() {
        if (!written) {
            return original == null ? inherited : 0;
        }
        Range<Long> start = present.rangeContaining(0L);
        return start == null ? 0 : start.upperEndpoint();
    }

    /** How many bytes from the start are there. Once one of them has been written again or cut off, it is 0 for good. */
    public long unchanged() {
        return rewritten ? 0 : hashed;
    }

    /** Whether, after a write at this offset, the length on disk would still be the intact length. */
    public boolean continuesAt(long offset) {
        if (written) {
            return offset == intact();
        }
        return original == null ? offset == inherited : offset <= inherited;
    }

    public void write(long offset, byte[] bytes, int start, int length) throws IOException {
        sinceSpaceCheck += length;
        if (sinceSpaceCheck >= SPACE_CHECK_INTERVAL) {
            sinceSpaceCheck = 0;
            space.require();
            syncAhead();
        }
        if (!written) {
            inherit(0, Math.min(offset, inherited));
            if (original != null && offset > 0) {
                sync();
            }
            written = true;
            hashUpTo(intact());
        }
        file.write(offset, bytes, start, length);
        present.add(Range.closedOpen(offset, offset + length));
        size = Math.max(size, offset + length);
        if (present.asRanges().size() > MOST_HOLES) {
            throw new MessageIOException(Message.of("store.scattered-writes", MOST_HOLES));
        }
        rewritten |= offset < hashed;
        if (!rewritten) {
            if (offset == hashed) {
                digest.update(bytes, start, length);
                hashed += length;
            }
            hashUpTo(intact());
        }
        destination.written();
    }

    /** A stream that appends. Closing it does nothing. */
    public OutputStream appender() {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int start, int length) throws IOException {
                BlobWriter.this.write(size, bytes, start, length);
            }
        };
    }

    /** Cuts the file, or says how long it will be. Bytes that are then never written are a hole. */
    public void setSize(long newSize) throws IOException {
        file.truncate(newSize);
        present.remove(Range.atLeast(newSize));
        inherited = Math.min(inherited, newSize);
        rewritten |= newSize < hashed;
        size = newSize;
    }

    public void sync() throws IOException {
        awaitSync();
        file.force(true);
    }

    /** Uses a pause in the writing for what {@link #finish} needs. That then reports any failure. */
    public void idle() {
        try {
            destination.idle(this);
        } catch (IOException e) {
            syncing = CompletableFuture.failedFuture(e);
        }
    }

    /** The SHA-256 of what has been appended so far. */
    public String sha256() {
        try {
            return HexFormat.of().formatHex(((MessageDigest) digest.clone()).digest());
        } catch (CloneNotSupportedException e) {
            throw new IllegalStateException("Java's SHA-256 can be cloned", e);
        }
    }

    /** Makes the file whole and durable, unless it has a hole. */
    public StoredBlob finish() throws IOException {
        for (Range<Long> gap : List.copyOf(present.complement()
                .subRangeSet(Range.closedOpen(0L, inherited))
                .asRanges())) {
            inherit(gap.lowerEndpoint(), gap.upperEndpoint());
        }
        written = true;
        if (intact() < size) {
            throw new MessageIOException(Message.of("store.hole", intact()));
        }
        if (rewritten) {
            digest.reset();
            hashed = 0;
        }
        hashUpTo(size);
        file.complete();
        awaitSync();
        destination.publish(this);
        return new StoredBlob(blob, size, HexFormat.of().formatHex(digest.digest()));
    }

    @Override
    public void close() throws IOException {
        try {
            IOUtils.close(file);
        } finally {
            IOUtils.close(original, destination::cleanUp);
        }
    }

    /** Lets the disk work while more arrives, so that the last sync has little left. It also bounds what a power cut can damage. */
    private void syncAhead() throws IOException {
        awaitSync();
        syncing = SYNCS.submit(() -> {
            file.force(false);
            return true;
        });
    }

    /** The system reports a failed write to one sync only, so none may go unheard. */
    private void awaitSync() throws IOException {
        Futures.getChecked(syncing, IOException.class);
    }

    private void inherit(long from, long to) throws IOException {
        if (original != null && from < to) {
            ByteBuffer buffer = ByteBuffer.allocate(BUFFER);
            original.position(from);
            for (long at = from; at < to; at += buffer.position()) {
                if ((at - from) % SPACE_CHECK_INTERVAL == 0) {
                    space.require();
                }
                if (IOUtils.read(original, buffer.clear().limit((int) Math.min(to - at, BUFFER))) < buffer.limit()) {
                    throw new MessageIOException(Message.of("store.shrunk"));
                }
                file.write(at, buffer.array(), 0, buffer.position());
                if (!rewritten && at == hashed) {
                    digest.update(buffer.array(), 0, buffer.position());
                    hashed += buffer.position();
                }
            }
        }
        present.add(Range.closedOpen(from, to));
    }

    private void hashUpTo(long end) throws IOException {
        if (hashed >= end) {
            return;
        }
        ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(end - hashed, BUFFER));
        while (hashed < end) {
            buffer.clear().limit((int) Math.min(end - hashed, buffer.capacity()));
            if (file.read(buffer, hashed) < 0) {
                throw new MessageIOException(Message.of("store.shrunk"));
            }
            hashed += buffer.position();
            digest.update(buffer.flip());
        }
    }
}
