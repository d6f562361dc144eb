package io.batchgate.gateway.pipeline.steps;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.FeedDefinition;
import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.config.Target;
import io.batchgate.gateway.ledger.Alerts;
import io.batchgate.gateway.ledger.BackOff;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.ledger.TaskQueue;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.ledger.model.Alert;
import io.batchgate.naming.FilePath;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Works off the steps that are due. */
public final class StepWorkers implements TaskQueue.Handler {
    private static final Logger LOG = LoggerFactory.getLogger(StepWorkers.class);

    private static final int TRIES_FOR_A_RELOAD = 4;

    private final Supplier<Settings> settings;
    private final Ledger ledger;
    private final Map<Step.Kind, StepAction> actions;
    private final Pools pools;

    private record Claim(Step step, TrackedFile file, Version version, FeedDefinition definition) {}

    public StepWorkers(Supplier<Settings> settings, Ledger ledger, Pools pools, Map<Step.Kind, StepAction> actions) {
        this.settings = settings;
        this.ledger = ledger;
        this.actions = actions;
        this.pools = pools;
    }

    /** Settles the steps that were running when this worker's last run died. */
    @Override
    public void recover(String worker) {
        List<Step> left = ledger.read(tx -> tx.steps().heldBy(worker));
        // To a worker that was frozen just now, its successor's steps look the same.
        if (!left.isEmpty() && ledger.write(tx -> tx.tasks().isHeld())) {
            left.forEach(this::recover);
        }
    }

    /** For a worker that is about to accept a version. */
    public FirstStep firstStep(String worker) {
        return new FirstStep(worker);
    }

    /**
     * Lets the worker that accepts a version go straight on to its first step, if the pool is idle enough. That saves a
     * commit and a change of thread. Closing gives the pool's place back.
     */
    public final class FirstStep implements AutoCloseable {
        private final String worker;
        private @Nullable Claim claimed;
        private @Nullable String pool;

        private FirstStep(String worker) {
            this.worker = worker;
        }

        /** Is called in the transaction that accepts the version. */
        public boolean take(LedgerTransaction tx, Step step) {
            if (tx.tasks().isStopping()
                    || !tx.steps().isFree(step)
                    || tx.steps().nextReady(step.pool()).isPresent()
                    || !tx.tasks().isHeld()
                    || !pools.tryTake(step.pool())) {
                return false;
            }
            pool = step.pool();
            claimed = claim(tx, step, worker);
            return true;
        }

        /** Is called once that transaction has committed. */
        public void perform() {
            if (claimed != null) {
                record(claimed.step(), StepWorkers.this.perform(claimed));
            }
        }

        @Override
        public void close() {
            if (pool != null) {
                pools.giveBack(pool, ledger);
            }
        }
    }

    @Override
    public void run(String pool, String worker) {

        // A worker looks again after giving up its place, since a task that came just before found none free.
        AtomicBoolean held = new AtomicBoolean(true);
        while (held.get()
                && !ledger.tasks().isStopping()
                && ledger.read(tx -> tx.steps().nextReady(pool)).isPresent()
                && pools.tryTake(pool)) {
            try {
                ledger.write(tx -> {
                            held.set(tx.tasks().isHeld());
                            return tx.steps()
                                    .nextReady(pool)
                                    .filter(step -> held.get())
                                    .map(step -> claim(tx, step, worker));
                        })
                        .ifPresent(claim -> record(claim.step(), perform(claim)));
            } finally {
                pools.release(pool);
            }
        }
    }

    private static Claim claim(LedgerTransaction tx, Step step, String worker) {
        tx.steps().start(step.id(), worker);
        Version version = tx.versions().get(step.versionId());
        return new Claim(
                tx.steps().get(step.id()),
                tx.files().get(step.fileId()),
                version,
                tx.definitions().of(version));
    }

    private StepAction.Outcome perform(Claim claim) {
        Optional<Target> target = settings.get().feeds().targetOf(claim.file().path());
        if (target.isEmpty()) {
            // Another gateway may have been quicker with a reload that added it.
            boolean mayCome = ledger.isShared() && claim.step().failures() < TRIES_FOR_A_RELOAD;
            return StepAction.Outcome.of(
                    mayCome ? Step.State.RETRYING : Step.State.FAILED,
                    "the settings no longer have this file's feed and target");
        }
        try {
            return actionOf(claim.step())
                    .perform(new StepAction.Work(
                            claim.step(),
                            claim.file(),
                            claim.version(),
                            claim.definition(),
                            target.get(),
                            () -> ledger.read(tx -> isSameTry(tx, claim.step()))));
        } catch (IOException e) {
            return StepAction.Outcome.of(Step.State.RETRYING, "the gateway had a fault: " + e.getMessage());
        } catch (UncheckedIOException e) {
            return interrupted(claim.step(), target, "by a fault (" + e.getMessage() + ")");
        } catch (RuntimeException e) {
            LOG.error(
                    "{}: the step {} broke off",
                    claim.file().path(),
                    claim.step().name(),
                    e);
            return interrupted(claim.step(), target, "by a fault, which the gateway's log shows");
        }
    }

    private void recover(Step step) {
        FilePath path = ledger.read(tx -> tx.files().get(step.fileId())).path();
        if (ledger.isShared()) {
            actionOf(step).takenOver(step);
        }
        record(step, interrupted(step, settings.get().feeds().targetOf(path), "when the gateway stopped"));
    }

    private StepAction.Outcome interrupted(Step step, Optional<Target> target, String how) {
        return target.filter(settled -> actionOf(step).isRepeatable(step, settled))
                        .isPresent()
                ? StepAction.Outcome.of(Step.State.RETRYING, "it was cut short " + how)
                : StepAction.Outcome.of(Step.State.HELD, "it was cut short " + how + ", and may have done its work");
    }

    private void record(Step step, StepAction.Outcome outcome) {
        ledger.change(tx -> {
            Step now = tx.steps().get(step.id());
            if (!isSameTry(tx, step)) {
                return;
            }
            if (outcome.state() == Step.State.RETRYING) {
                tx.steps().retry(step, requireNonNull(outcome.message()), BackOff.after(step.failures()));
            } else if (outcome.state() == Step.State.PENDING) {
                tx.steps().retry(step, requireNonNull(outcome.message()), BackOff.after(0));
            } else {
                tx.steps().end(step.id(), outcome.state(), outcome.message(), outcome.rows());
            }
            if (outcome.state() == Step.State.FAILED && now.current()) {
                tx.alerts()
                        .raise(
                                Alert.Kind.FAILED,
                                Alerts.About.of(tx.files().get(step.fileId())),
                                describe(step, outcome));
            }
            // An outage would otherwise add a line for every try.
            if (outcome.state() != Step.State.RETRYING || !Objects.equals(outcome.message(), step.message())) {
                tx.history().add(tx.files().get(step.fileId()), describe(step, outcome));
            }
            StepSequence.advance(tx, step.fileId(), next -> false);
        });
    }

    private static boolean isSameTry(LedgerTransaction tx, Step claimed) {
        Step now = tx.steps().get(claimed.id());
        return Objects.equals(now.worker(), claimed.worker()) && now.failures() == claimed.failures();
    }

    private static String describe(Step step, StepAction.Outcome outcome) {
        return step.kind().name().toLowerCase(Locale.ROOT) + " " + step.name() + ": "
                + outcome.state()
                + (outcome.rows() == null ? "" : ", " + outcome.rows() + " rows")
                + (outcome.logged() == null ? "" : ": " + outcome.logged());
    }

    private StepAction actionOf(Step step) {
        return requireNonNull(actions.get(step.kind()));
    }
}
