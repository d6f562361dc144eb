package io.batchgate.transfer.pgp;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.bouncycastle.openpgp.PGPOnePassSignature;

/**
 * Hashes one batch of plaintext on another thread while the next is decrypted. GnuPG signs with SHA-512, for which the
 * JDK has no intrinsic on some processors, and which then takes longer than all the rest.
 */
final class BackgroundHash {
    private static final int BATCH = 1 << 18;
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("pgp-hash-%d")
            .build());

    private final PGPOnePassSignature signature;
    private ByteBuffer filling = ByteBuffer.allocate(BATCH);
    private ByteBuffer hashing = ByteBuffer.allocate(BATCH);
    private CompletableFuture<Void> hashed = CompletableFuture.allOf();

    BackgroundHash(PGPOnePassSignature signature) {
        this.signature = signature;
    }

    void update(byte[] buffer, int offset, int length) {
        for (int done = 0; done < length; ) {
            int count = Math.min(length - done, filling.remaining());
            filling.put(buffer, offset + done, count);
            done += count;
            if (!filling.hasRemaining()) {
                hashed.join();
                ByteBuffer full = filling;
                filling = hashing.clear();
                hashing = full;
                hashed = CompletableFuture.runAsync(
                        () -> signature.update(full.array(), full.arrayOffset(), BATCH), THREADS);
            }
        }
    }

    /** The signature, with everything hashed into it. */
    PGPOnePassSignature finish() {
        hashed.join();
        signature.update(filling.array(), filling.arrayOffset(), filling.position());
        return signature;
    }
}
