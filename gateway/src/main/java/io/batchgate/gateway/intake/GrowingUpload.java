package io.batchgate.gateway.intake;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import io.batchgate.gateway.ledger.Upload;
import io.batchgate.gateway.store.BlobReader;
import io.batchgate.gateway.store.StoredBlob;
import io.batchgate.validator.rows.Content;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The content of an upload that is still arriving. Its readers wait for the sender, but never the reverse. They reach the
 * end only if the upload has closed, and no byte that they may have read was written again.
 */
public final class GrowingUpload implements Content {
    /** Readers get the bytes in steps of this size. */
    static final int STEP = 8 << 20;

    /** A reader locks a table in a warehouse, so it starts only if the sender is fast. */
    private static final Duration FAST_STEP = Duration.ofMillis(250);

    /** Waiting uses up this allowance, and reading restores it. So a sender can at most double the time of the lock. */
    private static final Duration MOST_ALLOWANCE = Duration.ofSeconds(2);

    private final Upload upload;
    private final BlobReader blobs;
    private final Clock clock;
    private final Consumer<GrowingUpload> listener;

    private Instant stepBegan;
    private boolean announced;
    private Duration allowance = MOST_ALLOWANCE;
    private Instant counted;
    private volatile long readable;
    private volatile boolean abandoned;
    private volatile @Nullable Closed closed;

    private record Closed(String sha256, long versionId) {}

    /** Calls the listener at most once, on the sender's thread. */
    GrowingUpload(Upload upload, BlobReader blobs, Clock clock, Consumer<GrowingUpload> listener) {
        this.upload = upload;
        this.blobs = blobs;
        this.clock = clock;
        this.listener = listener;
        this.stepBegan = clock.instant();
        this.counted = stepBegan;
    }

    /** As it was opened. */
    public Upload upload() {
        return upload;
    }

    /** Whether it has closed as this version, with the bytes that its readers get. */
    public boolean became(long versionId) {
        Closed end = closed;
        return end != null && end.versionId() == versionId;
    }

    /** Is known once it has closed. */
    public String sha256() {
        return requireNonNull(closed, "the upload has not closed").sha256();
    }

    /** Fails every later read. */
    public synchronized void abandon() {
        abandoned = true;
        notifyAll();
    }

    /** Takes the number of bytes from the start that were written only once. */
    void wrote(long unchanged) {
        if (unchanged < readable) {
            abandon();
        } else if (unchanged - readable >= STEP && !abandoned) {
            publish(unchanged, null);
            Instant now = clock.instant();
            if (!announced && now.isBefore(stepBegan.plus(FAST_STEP))) {
                announced = true;
                listener.accept(this);
            }
            stepBegan = now;
        }
    }

    /** Is called before the version commits, since its check may begin at once. */
    void close(StoredBlob stored, long unchanged, LongSupplier versionId) {
        if (announced && unchanged == stored.bytes() && !abandoned) {
            publish(unchanged, new Closed(stored.sha256(), versionId.getAsLong()));
        } else {
            abandon();
        }
    }

    @Override
    public InputStream open() throws IOException {
        return new Reader(blobs.open(requireNonNull(upload.blob())));
    }

    private synchronized void publish(long bytes, @Nullable Closed end) {
        readable = bytes;
        closed = end;
        notifyAll();
    }

    /** How many bytes may be read from a position. It is 0 at the end. */
    private synchronized long awaitBytes(long position) throws IOException {
        allowance = Comparators.min(allowance.plus(countTime()), MOST_ALLOWANCE);
        while (position >= readable && closed == null && !abandoned) {
            try {
                TimeUnit.NANOSECONDS.timedWait(this, allowance.toNanos());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException();
            }
            allowance = allowance.minus(countTime());
            abandoned |= allowance.compareTo(Duration.ZERO) <= 0;
        }
        if (abandoned) {
            throw new IOException("the upload was slow, rewritten or interrupted, or its check is not wanted");
        }
        return readable - position;
    }

    /** The time since the last call. It is 0 if the clock was set back. */
    private Duration countTime() {
        Instant before = counted;
        counted = clock.instant();
        return Comparators.max(Duration.between(before, counted), Duration.ZERO);
    }

    private final class Reader extends FilterInputStream {
        private long position;

        Reader(InputStream file) {
            super(file);
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one) == 1 ? Byte.toUnsignedInt(one[0]) : -1;
        }

        @Override
        public int read(byte[] buffer) throws IOException {
            return read(buffer, 0, buffer.length);
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            long available = awaitBytes(position);
            if (available == 0) {
                return -1;
            }
            int count = in.read(buffer, offset, (int) Math.min(length, available));
            if (count < 0) {
                throw new EOFException("the upload has become shorter");
            }
            position += count;
            return count;
        }

        @Override
        public long skip(long count) throws IOException {
            long skipped = in.skip(Math.min(count, awaitBytes(position)));
            position += skipped;
            return skipped;
        }
    }
}
