package io.batchgate.gateway.ledger;

import com.github.kagkarlsson.scheduler.task.DeadExecutionHandler;
import com.github.kagkarlsson.scheduler.task.ExecutionComplete;
import com.github.kagkarlsson.scheduler.task.ExecutionOperations;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import java.time.Clock;
import java.util.function.Supplier;

/** Gives a task whose heartbeat has stopped to another worker, unless there is reason to think that it still runs. */
final class Revival<T> implements DeadExecutionHandler<T> {
    private final Steadiness steadiness;
    private final Clock clock;
    private final Multiset<String> runningHere = ConcurrentHashMultiset.create();

    Revival(Steadiness steadiness, Clock clock) {
        this.steadiness = steadiness;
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
        if (steadiness.isSteady() && !runningHere.contains(dead.getExecution().getId())) {
            operations.reschedule(dead, clock.instant());
        }
    }
}
