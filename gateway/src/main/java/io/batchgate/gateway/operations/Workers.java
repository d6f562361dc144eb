package io.batchgate.gateway.operations;

import io.batchgate.gateway.checking.Checker;
import io.batchgate.gateway.collect.Collector;
import io.batchgate.gateway.collect.SyncRun;
import io.batchgate.gateway.delivery.DeliverAction;
import io.batchgate.gateway.delivery.Outbox;
import io.batchgate.gateway.extract.Extractor;
import io.batchgate.gateway.intake.Intake;
import io.batchgate.gateway.jobs.JobSteps;
import io.batchgate.gateway.jobs.JobWorkers;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.ledger.TaskQueue;
import io.batchgate.gateway.loading.LoadAction;
import io.batchgate.gateway.loading.Warehouses;
import io.batchgate.gateway.settings.Settings;
import io.batchgate.gateway.settings.Throttles;
import io.batchgate.gateway.steps.Lanes;
import io.batchgate.gateway.steps.StepWorkers;
import io.batchgate.gateway.store.Store;
import io.batchgate.gateway.triggers.Caller;
import io.batchgate.gateway.triggers.TriggerAction;
import java.io.Closeable;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The gateway's work in the background: checks, steps, jobs and chores. */
final class Workers implements Closeable {
    private static final int CHECK_THREADS = 8;

    private final Ledger ledger;
    private final Lanes lanes;
    private final Warehouses warehouses;
    private final JobWorkers jobs;
    private final int jobThreads;
    private final StepWorkers steps;
    private final Checker checker;
    private final List<TaskQueue.Chore> chores = new ArrayList<>();

    Workers(Settings settings, Ledger ledger, Store store, Intake intake, Throttles throttles, Clock clock)
            throws IOException {
        Outbox outbox = new Outbox(settings.home(), store, clock);
        this.ledger = ledger;
        this.lanes = new Lanes(settings);
        this.warehouses = new Warehouses(settings);
        LoadAction loads = new LoadAction(settings, ledger, store, warehouses, lanes);
        Caller caller = new Caller(settings.home(), store, clock);
        TriggerAction triggers = new TriggerAction(ledger, store, caller);
        this.steps = new StepWorkers(
                settings,
                ledger,
                lanes,
                Map.of(
                        Step.Kind.LOAD,
                        loads,
                        Step.Kind.UNLOAD,
                        loads,
                        Step.Kind.RUN,
                        triggers,
                        Step.Kind.HTTP,
                        triggers,
                        Step.Kind.DELIVER,
                        new DeliverAction(settings, outbox, throttles)));
        this.checker = new Checker(settings, ledger, store, loads, steps, clock);

        Extractor extractor = new Extractor(settings, ledger, store, intake, warehouses, clock);
        this.jobs = new JobWorkers(settings, ledger, new JobSteps(caller, warehouses, extractor, clock));
        // A job runs one date at a time, so with a thread each, none can hold up a check or another job.
        this.jobThreads = settings.jobs().all().size()
                + (int) settings.feeds().all().stream()
                        .filter(feed -> feed.extract() != null)
                        .count();

        chores.add(new TaskQueue.Chore("extracts", Duration.ofSeconds(10), extractor::requestDue));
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
        jobs.register();
        ledger.tasks()
                .start(
                        Map.of(TaskQueue.Kind.CHECK, checker, TaskQueue.Kind.LANE, steps, TaskQueue.Kind.JOB, jobs),
                        chores,
                        CHECK_THREADS + lanes.width() + jobThreads);
    }

    /** Lets what is running end, for a bounded time. */
    @Override
    public void close() {
        steps.stop();
        jobs.stop();
        ledger.tasks().stop();
        warehouses.close();
    }
}
