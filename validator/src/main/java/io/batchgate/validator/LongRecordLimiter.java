package io.batchgate.validator;

import static java.util.Objects.requireNonNull;

import java.io.InterruptedIOException;
import java.util.Map;
import java.util.concurrent.Semaphore;

/**
 * Limits how many readers hold a very long record at once, since each such record takes several times its size. Readers
 * of ordinary records need no permit. Loads can stall on a database, so checks do not share their permits.
 */
enum LongRecordLimiter {
    CHECKS,
    LOADS;

    private static final int READERS = 3;
    private static final Map<LongRecordLimiter, Semaphore> PERMITS =
            Map.of(CHECKS, new Semaphore(READERS, true), LOADS, new Semaphore(READERS, true));

    void acquire() throws InterruptedIOException {
        try {
            requireNonNull(PERMITS.get(this)).acquire();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting to read a long record");
        }
    }

    void release() {
        requireNonNull(PERMITS.get(this)).release();
    }
}
