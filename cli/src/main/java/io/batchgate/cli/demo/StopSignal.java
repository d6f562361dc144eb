package io.batchgate.cli.demo;

import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A signal that ends the playback at its next pause. An interrupt would also close any file that the thread is writing. */
final class StopSignal {
    private final CountDownLatch raised = new CountDownLatch(1);

    void raise() {
        raised.countDown();
    }

    /** Throws {@link CancellationException} once the signal is raised. */
    void pause(Duration length) throws InterruptedException {
        if (raised.await(length.toMillis(), TimeUnit.MILLISECONDS)) {
            throw new CancellationException();
        }
    }
}
