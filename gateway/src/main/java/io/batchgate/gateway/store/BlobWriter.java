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
import java.nio.channels.FileChannel;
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
    private static final int MOST_HOLES = 10_000;

    private static final ExecutorService SYNCS = Executors.newFixedThreadPool(
            2,
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("sync-%d").build());

    private final LocalBlobStore store;
    private final Blob blob;
    private final FileChannel channel;
    private final @Nullable FileChannel original;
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

    BlobWriter(LocalBlobStore store, Blob blob, FileChannel channel, @Nullable FileChannel original, long inherited) {
        this.store = store;
        this.blob = blob;
        this.channel = channel;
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
            store.requireSpace();
            syncAhead();
        }
        if (!written) {
            inherit(0, Math.min(offset, inherited));
            written = true;
            hashUpTo(intact());
        }
        ByteBuffer buffer = ByteBuffer.wrap(bytes, start, length);
        while (buffer.hasRemaining()) {
            channel.write(buffer, offset + length - buffer.remaining());
        }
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
        channel.truncate(newSize);
        present.remove(Range.atLeast(newSize));
        inherited = Math.min(inherited, newSize);
        rewritten |= newSize < hashed;
        size = newSize;
    }

    public void sync() throws IOException {
        awaitSync();
        channel.force(true);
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
        sync();
        store.syncFolderOf(blob);
        return new StoredBlob(blob, size, HexFormat.of().formatHex(digest.digest()));
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(channel, original);
    }

    /** Lets the disk work while more arrives, so that the last sync has little left. */
    private void syncAhead() throws IOException {
        if (syncing.isDone()) {
            awaitSync();
            syncing = SYNCS.submit(() -> {
                channel.force(false);
                return true;
            });
        }
    }

    /** The system reports a failed write to one sync only, so none may go unheard. */
    private void awaitSync() throws IOException {
        Futures.getChecked(syncing, IOException.class);
    }

    private void inherit(long from, long to) throws IOException {
        if (original != null) {
            channel.position(from);
            for (long at = from; at < to; ) {
                store.requireSpace();
                long copied = original.transferTo(at, Math.min(to - at, SPACE_CHECK_INTERVAL), channel);
                if (copied == 0) {
                    throw new MessageIOException(Message.of("store.shrunk"));
                }
                at += copied;
            }
        }
        present.add(Range.closedOpen(from, to));
    }

    private void hashUpTo(long end) throws IOException {
        if (hashed >= end) {
            return;
        }
        ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(end - hashed, 1 << 16));
        while (hashed < end) {
            buffer.clear().limit((int) Math.min(end - hashed, buffer.capacity()));
            if (channel.read(buffer, hashed) < 0) {
                throw new MessageIOException(Message.of("store.shrunk"));
            }
            hashed += buffer.position();
            digest.update(buffer.flip());
        }
    }
}
