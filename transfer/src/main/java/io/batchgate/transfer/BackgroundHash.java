package io.batchgate.transfer;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Hashes one batch of bytes on another thread while the caller reads the next. MD5, SM3 and, on some processors, SHA-512
 * take longer than reading or decrypting.
 */
public final class BackgroundHash {
    private static final int BATCH = 1 << 18;
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("hash-%d").build());

    private final Hash hash;
    private ByteBuffer filling = ByteBuffer.allocate(BATCH);
    private ByteBuffer hashing = ByteBuffer.allocate(BATCH);
    private CompletableFuture<Void> hashed = CompletableFuture.allOf();

    /** Gets the bytes in order, on one thread at a time. */
    @FunctionalInterface
    public interface Hash {
        void update(byte[] buffer, int offset, int length);
    }

    public BackgroundHash(Hash hash) {
        this.hash = hash;
    }

    public void update(byte[] buffer, int offset, int length) {
        for (int done = 0; done < length; ) {
            int count = Math.min(length - done, filling.remaining());
            filling.put(buffer, offset + done, count);
            done += count;
            if (!filling.hasRemaining()) {
                hashed.join();
                ByteBuffer full = filling;
                filling = hashing.clear();
                hashing = full;
                hashed =
                        CompletableFuture.runAsync(() -> hash.update(full.array(), full.arrayOffset(), BATCH), THREADS);
            }
        }
    }

    /** Returns when the hash has all bytes so far. */
    public void flush() {
        hashed.join();
        hash.update(filling.array(), filling.arrayOffset(), filling.position());
        filling.clear();
    }
}
