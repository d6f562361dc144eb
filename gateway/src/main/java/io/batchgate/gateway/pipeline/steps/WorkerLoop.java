package io.batchgate.gateway.pipeline.steps;

import io.batchgate.gateway.ledger.BackOff;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.TaskQueue;
import io.batchgate.message.Message;
import io.batchgate.message.MessageIOException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one loop that claims, fences, retries and recovers work, for files' steps and for jobs. */
public record WorkerLoop<W>(Ledger ledger, WorkQueue<W> queue) implements TaskQueue.Handler {
    private static final Logger LOG = LoggerFactory.getLogger(WorkerLoop.class);

    /** Settles the work that was running when this worker's last run died. */
    @Override
    public void recover(String worker) {
        List<W> left = ledger.read(tx -> queue.heldBy(tx, worker));
        // To a worker that was frozen just now, its successor's work looks the same.
        if (!left.isEmpty() && ledger.write(tx -> tx.tasks().isHeld())) {
            for (W work : left) {
                if (ledger.isShared()) {
                    queue.takenOver(work);
                }
                record(work, interrupted(work, Message.of("pipeline.gateway-stopped")));
            }
        }
    }

    @Override
    public void run(String name, String worker) {
        // A worker looks again after giving up its slot, since a task that came just before found none free.
        AtomicBoolean held = new AtomicBoolean(true);
        while (held.get()
                && !ledger.tasks().isStopping()
                && ledger.read(tx -> queue.nextReady(tx, name)).isPresent()
                && queue.tryAcquire(name)) {
            try {
                ledger.write(tx -> {
                            held.set(tx.tasks().isHeld());
                            return queue.nextReady(tx, name)
                                    .filter(ready -> held.get())
                                    .flatMap(ready -> queue.start(tx, ready, worker));
                        })
                        .ifPresent(this::perform);
            } finally {
                queue.release(name);
            }
        }
    }

    /** Does work whose start has committed. */
    public void perform(W started) {
        Optional<W> next = Optional.of(started);
        while (next.isPresent()) {
            next = record(next.get(), tryOnce(next.get()));
        }
    }

    private Outcome tryOnce(W work) {
        try {
            return queue.perform(work, () -> {
                if (!ledger.read(tx -> queue.isSameTry(tx, work))) {
                    throw new MessageIOException(Message.of("pipeline.taken-over"));
                }
            });
        } catch (IOException e) {
            return Outcome.of(e);
        } catch (UncheckedIOException e) {
            return interrupted(work, Message.from(e));
        } catch (RuntimeException e) {
            LOG.error("A step failed unexpectedly: {}", work, e);
            return interrupted(work, Message.of("pipeline.see-log"));
        }
    }

    private Outcome interrupted(W work, Message cause) {
        return Outcome.interrupted(queue.isRepeatable(work), cause);
    }

    private Optional<W> record(W work, Outcome outcome) {
        Duration delay = BackOff.after(outcome.progressed() ? 0 : queue.failedTries(work));
        return ledger.write(
                tx -> queue.isSameTry(tx, work) ? queue.record(tx, work, outcome, delay) : Optional.empty());
    }
}
