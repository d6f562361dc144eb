package io.batchgate.gateway.ledger;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/**
 * Workers that have ended a task and wait a moment for the next of its kind. Handing it to one of them spares the queue
 * a poll and two commits, which is most of what a small file costs.
 */
final class IdleWorkers {
    private static final int MOST_WAITING = 2;
    private static final Duration MAX_WAIT = Duration.ofMillis(300);

    private final Deque<Worker> waiting = new ArrayDeque<>();

    /** Whoever takes a worker must complete {@code next}. */
    record Worker(TaskQueue.Lease lease, CompletableFuture<String> next) {}

    synchronized Optional<Worker> take() {
        return Optional.ofNullable(waiting.pollLast());
    }

    /** The next task's subject; empty if none comes soon, or enough others wait. */
    Optional<String> awaitNext(TaskQueue.Lease lease) {
        Worker worker = new Worker(lease, new CompletableFuture<>());
        if (!join(worker)) {
            return Optional.empty();
        }
        try {
            return Optional.ofNullable(Uninterruptibles.getUninterruptibly(worker.next(), MAX_WAIT));
        } catch (TimeoutException | ExecutionException e) {
            return leave(worker) ? Optional.empty() : Optional.of(worker.next().join());
        }
    }

    private synchronized boolean join(Worker worker) {
        return waiting.size() < MOST_WAITING && waiting.add(worker);
    }

    /** Fails if the worker has been taken just now. */
    private synchronized boolean leave(Worker worker) {
        return waiting.remove(worker);
    }
}
