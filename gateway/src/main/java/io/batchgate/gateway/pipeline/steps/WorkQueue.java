package io.batchgate.gateway.pipeline.steps;

import io.batchgate.gateway.ledger.LedgerTransaction;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * One kind of work in the ledger, for a {@link WorkerLoop}.
 *
 * @param <W> a piece of work, as the ledger had it when it was read
 */
public interface WorkQueue<W> {
    /** What a worker of the queue with this name would take now. */
    Optional<W> nextReady(LedgerTransaction tx, String name);

    /** Marks work as this worker's. Empty if it has been ended instead. */
    Optional<W> start(LedgerTransaction tx, W ready, String worker);

    List<W> heldBy(LedgerTransaction tx, String worker);

    /** Whether no other worker has taken the work over since it started. */
    boolean isSameTry(LedgerTransaction tx, W started);

    /** Throws an IOException only if nothing has been done. */
    Outcome perform(W started, Fence fence) throws IOException;

    /** Returns the work's next part, if the same worker goes straight on to it. */
    Optional<W> record(LedgerTransaction tx, W started, Outcome outcome, Duration retryDelay);

    /** How often it has been tried in vain. */
    int failedTries(W work);

    /** Whether it may start again when nobody knows how its last try ended. */
    boolean isRepeatable(W work);

    /** Is told, before the next try, that one was taken from a gateway which may be frozen rather than dead. */
    default void takenOver(W work) {}

    /** Takes one of the slots that limit how much of this queue runs at once. */
    default boolean tryAcquire(String name) {
        return true;
    }

    default void release(String name) {}
}
