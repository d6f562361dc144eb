package io.batchgate.validator.keys;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.commons.io.function.IORunnable;

/** Two tasks that run at once: one on the caller's thread, and one on a new thread. */
final class Parallel {
    private Parallel() {}

    /** However this ends, neither task is still running afterwards. What a task throws reaches the caller. */
    static void run(IORunnable own, IORunnable other) throws IOException {
        CompletableFuture<Void> started = CompletableFuture.runAsync(other.asRunnable(), work -> {
            Thread thread = new Thread(work, "batchgate-compare");
            thread.setDaemon(true);
            thread.start();
        });
        try {
            own.run();
        } finally {
            started.exceptionally(failure -> null).join();
        }
        try {
            started.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof UncheckedIOException failure) {
                throw failure.getCause();
            }
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }
}
