package io.batchgate.validator;

import java.io.InterruptedIOException;
import java.util.concurrent.Semaphore;

/**
 * Limits how many readers hold a very long record at once, since each such record takes several times its size. Readers
 * of ordinary records need no permit. Loads can stall on a database, so checks do not share their permits.
 */
final class LongRecordLimiter {
    static final LongRecordLimiter CHECKS = new LongRecordLimiter();
    static final LongRecordLimiter LOADS = new LongRecordLimiter();
    private static final int READERS = 3;

    private final Semaphore permits = new Semaphore(READERS, true);

    void acquire() throws InterruptedIOException {
        try {
            permits.acquire();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting to read a long record");
        }
    }

    void release() {
        permits.release();
    }
}
