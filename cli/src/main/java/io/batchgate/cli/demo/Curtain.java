package io.batchgate.cli.demo;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Ends the playing at its next pause. An interrupt would also close any file that the thread is writing. */
final class Curtain {
    private final CountDownLatch fallen = new CountDownLatch(1);

    void drop() {
        fallen.countDown();
    }

    /** Throws {@link CancellationException} once the curtain is down. */
    void pause(Duration length) throws InterruptedException {
        if (fallen.await(length.toMillis(), TimeUnit.MILLISECONDS)) {
            throw new CancellationException();
        }
    }
}
