package io.batchgate.gateway.operations;

import io.batchgate.gateway.checking.Checker;
import io.batchgate.gateway.collect.Collector;
import io.batchgate.gateway.collect.SyncRun;
import io.batchgate.gateway.delivery.DeliverAction;
import io.batchgate.gateway.delivery.Outbox;
import io.batchgate.gateway.intake.Intake;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.ledger.TaskQueue;
import io.batchgate.gateway.loading.LoadAction;
import io.batchgate.gateway.settings.Settings;
import io.batchgate.gateway.settings.Throttles;
import io.batchgate.gateway.steps.Lanes;
import io.batchgate.gateway.steps.StepWorkers;
import io.batchgate.gateway.store.Store;
import io.batchgate.gateway.triggers.RunAction;
import java.io.Closeable;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The gateway's work in the background: checks, steps and chores. */
final class Workers implements Closeable {
    private static final int CHECK_THREADS = 8;

    private final Ledger ledger;
    private final Lanes lanes;
    private final LoadAction loads;
    private final StepWorkers steps;
    private final Checker checker;
    private final List<TaskQueue.Chore> chores = new ArrayList<>();

    Workers(Settings settings, Ledger ledger, Store store, Intake intake, Throttles throttles, Clock clock)
            throws IOException {
        Outbox outbox = new Outbox(settings.home(), store, clock);
        this.ledger = ledger;
        this.lanes = new Lanes(settings);
        this.loads = new LoadAction(settings, ledger, store, lanes);
        this.steps = new StepWorkers(
                settings,
                ledger,
                lanes,
                Map.of(
                        Step.Kind.LOAD, loads,
                        Step.Kind.RUN, new RunAction(settings.home(), ledger, store, clock),
                        Step.Kind.DELIVER, new DeliverAction(settings, outbox, throttles)));
        this.checker = new Checker(settings, ledger, store, loads, steps, clock);

        chores.add(new TaskQueue.Chore("tidy", Duration.ofHours(1), () -> {
            intake.expire();
            outbox.tidy(ledger);
        }));
        settings.systems().forEach((code, system) -> {
            if (system.collect() != null) {
                chores.add(new TaskQueue.Chore(
                        "collect " + code,
                        system.collect().every(),
                        new Collector(system, settings, ledger, intake, throttles, clock)));
            }
        });
        settings.syncs()
                .forEach((name, sync) -> chores.add(new TaskQueue.Chore(
                        "sync " + name, sync.every(), SyncRun.scheduled(name, settings, throttles, clock))));
    }

    void start() {
        ledger.tasks()
                .start(
                        Map.of(TaskQueue.Kind.CHECK, checker, TaskQueue.Kind.LANE, steps),
                        chores,
                        CHECK_THREADS + lanes.width());
    }

    /** Lets what is running end, for a bounded time. */
    @Override
    public void close() {
        steps.stop();
        ledger.tasks().stop();
        loads.close();
    }
}
