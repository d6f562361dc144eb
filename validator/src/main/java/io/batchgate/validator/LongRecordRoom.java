package io.batchgate.validator;

import static java.util.Objects.requireNonNull;

import java.io.InterruptedIOException;
import java.util.Map;
import java.util.concurrent.Semaphore;

/**
 * Limits how many readers hold a very long record at once, since each such record takes several times its size. Readers
 * of ordinary records never come here. Loads can stall on a database, so checks do not share their room.
 */
enum LongRecordRoom {
    CHECKS,
    LOADS;

    private static final int READERS = 3;
    private static final Map<LongRecordRoom, Semaphore> PLACES =
            Map.of(CHECKS, new Semaphore(READERS, true), LOADS, new Semaphore(READERS, true));

    void enter() throws InterruptedIOException {
        try {
            requireNonNull(PLACES.get(this)).acquire();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting to read a long record");
        }
    }

    void leave() {
        requireNonNull(PLACES.get(this)).release();
    }
}
