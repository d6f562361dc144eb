package io.batchgate.gateway.ledger;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.SchedulerClient;
import com.github.kagkarlsson.scheduler.SchedulerName;
import com.github.kagkarlsson.scheduler.logging.LogLevel;
import com.github.kagkarlsson.scheduler.serializer.Serializer;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.TaskInstance;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.github.kagkarlsson.scheduler.task.schedule.FixedDelay;
import com.google.common.base.Suppliers;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Wakes workers. A task commits with the change that calls for it, and runs at least once. It carries no state: its
 * handler reads the ledger to see what is left to do.
 */
public final class TaskQueue {
    private static final Duration POLLING = Duration.ofMillis(500);
    private static final Duration HEARTBEAT = Duration.ofSeconds(3);
    private static final int HEARTBEATS_UNTIL_DEAD = 5;
    private static final Duration SHUTDOWN_GRACE = Duration.ofSeconds(20);

    /** Tasks have no data, so nothing is ever deserialized from the ledger. */
    private static final Serializer NO_DATA = new Serializer() {
        @Override
        public byte @Nullable [] serialize(Object data) {
            return null;
        }

        @Override
        public <T> @Nullable T deserialize(Class<T> type, byte[] data) {
            return null;
        }
    };

    private final DataSource source;
    private final Clock clock;
    private final Supplier<SchedulerClient> client;
    private volatile @Nullable Scheduler scheduler;

    public enum Kind {
        /** Its subject is a version's id. */
        CHECK,
        /** Its subject is a lane of steps. */
        LANE
    }

    /** Does a task. If it throws, or its process dies, the task runs again under the same worker id. */
    @FunctionalInterface
    public interface Handler {
        void run(String subject, String worker);
    }

    TaskQueue(DataSource source, Clock clock) {
        this.source = source;
        this.clock = clock;
        this.client = Suppliers.memoize(
                () -> SchedulerClient.Builder.create(source).serializer(NO_DATA).build());
    }

    public void add(Kind kind, String subject) {
        add(kind, subject, clock.instant());
    }

    void add(Kind kind, String subject, Instant due) {
        client.get().scheduleIfNotExists(new TaskInstance<Void>(kind.name(), UUID.randomUUID() + " " + subject), due);
        Books.afterCommit(() -> {
            Scheduler running = scheduler;
            if (running != null) {
                running.triggerCheckForDueExecutions();
            }
        });
    }

    /** Frees the tasks that were running at a crash, for a gateway that knows itself to be the only one. */
    public void releaseAll() {
        JdbcClient.create(source)
                .sql("update scheduled_tasks set picked = false, picked_by = null, version = version + 1 where picked")
                .update();
    }

    /** Starts the workers. The chore runs now and then hourly, on one gateway at a time. */
    public void start(Map<Kind, Handler> handlers, Runnable chore, int threads) {
        List<Task<?>> tasks = new ArrayList<>();
        handlers.forEach((kind, handler) -> tasks.add(task(kind, handler)));
        Scheduler started = Scheduler.create(source, tasks)
                .startTasks(Tasks.recurring("CHORE", FixedDelay.ofHours(1)).execute((instance, context) -> chore.run()))
                .schedulerName(new SchedulerName.Fixed(UUID.randomUUID().toString()))
                .serializer(NO_DATA)
                .clock(clock::instant)
                .threads(threads)
                .pollingInterval(POLLING)
                .heartbeatInterval(HEARTBEAT)
                .missedHeartbeatsLimit(HEARTBEATS_UNTIL_DEAD)
                .shutdownMaxWait(SHUTDOWN_GRACE)
                .failureLogging(LogLevel.WARN, true)
                .build();
        scheduler = started;
        started.start();
    }

    /** Lets running tasks end, for a bounded time. */
    public void stop() {
        Scheduler running = scheduler;
        if (running != null) {
            running.stop();
        }
    }

    private Task<Void> task(Kind kind, Handler handler) {
        return Tasks.oneTime(kind.name())
                .onFailure((failure, operations) -> operations.reschedule(
                        failure, clock.instant().plus(BackOff.after(failure.getExecution().consecutiveFailures))))
                .execute((instance, context) -> {
                    String worker = instance.getId();
                    handler.run(worker.substring(worker.indexOf(' ') + 1), worker);
                });
    }
}
