package io.batchgate.gateway.ledger;

import com.github.kagkarlsson.scheduler.task.DeadExecutionHandler;
import com.github.kagkarlsson.scheduler.task.ExecutionComplete;
import com.github.kagkarlsson.scheduler.task.ExecutionOperations;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import java.time.Clock;
import java.util.function.Supplier;

/** Gives a task whose heartbeat has stopped to another worker, unless there is reason to think that it still runs. */
final class DeadTaskHandler<T> implements DeadExecutionHandler<T> {
    private final ConnectionStability stability;
    private final Clock clock;
    private final Multiset<String> runningHere = ConcurrentHashMultiset.create();

    DeadTaskHandler(ConnectionStability stability, Clock clock) {
        this.stability = stability;
        this.clock = clock;
    }

    <R> R running(String id, Supplier<R> work) {
        runningHere.add(id);
        try {
            return work.get();
        } finally {
            runningHere.remove(id);
        }
    }

    @Override
    public void deadExecution(ExecutionComplete dead, ExecutionOperations<T> operations) {
        if (stability.isStable() && !runningHere.contains(dead.getExecution().getId())) {
            operations.reschedule(dead, clock.instant());
        }
    }
}
