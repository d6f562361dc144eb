package io.batchgate.gateway.service.runtime;

import com.google.common.collect.Lists;
import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.intake.Intake;
import io.batchgate.gateway.ledger.Audit;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.RecurringTasks.RecurringTask;
import io.batchgate.gateway.ledger.TaskQueue;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.monitoring.alerts.AlertDispatch;
import io.batchgate.gateway.monitoring.deadlines.DeadlineMonitor;
import io.batchgate.gateway.monitoring.deadlines.RiskAlerts;
import io.batchgate.gateway.monitoring.deadlines.StuckAlerts;
import io.batchgate.gateway.monitoring.deadlines.WatchedTask;
import io.batchgate.gateway.monitoring.retention.Retention;
import io.batchgate.gateway.pipeline.checking.Assembler;
import io.batchgate.gateway.pipeline.checking.Checker;
import io.batchgate.gateway.pipeline.checking.EarlyChecks;
import io.batchgate.gateway.pipeline.checking.PartialJoins;
import io.batchgate.gateway.pipeline.delivery.DeliverAction;
import io.batchgate.gateway.pipeline.delivery.Outbox;
import io.batchgate.gateway.pipeline.deriving.DeriveAction;
import io.batchgate.gateway.pipeline.deriving.RestrictionGuard;
import io.batchgate.gateway.pipeline.jobs.JobScheduler;
import io.batchgate.gateway.pipeline.jobs.JobSteps;
import io.batchgate.gateway.pipeline.loading.ChainEnds;
import io.batchgate.gateway.pipeline.loading.LoadAction;
import io.batchgate.gateway.pipeline.loading.WarehouseUpkeep;
import io.batchgate.gateway.pipeline.loading.Warehouses;
import io.batchgate.gateway.pipeline.steps.Pools;
import io.batchgate.gateway.pipeline.steps.StepAction;
import io.batchgate.gateway.pipeline.steps.StepQueue;
import io.batchgate.gateway.pipeline.steps.WorkerLoop;
import io.batchgate.gateway.pipeline.triggers.CallRunner;
import io.batchgate.gateway.pipeline.triggers.CommandRunner;
import io.batchgate.gateway.pipeline.triggers.TriggerAction;
import io.batchgate.gateway.ports.GatewayContext;
import io.batchgate.gateway.ports.collect.Collector;
import io.batchgate.gateway.ports.collect.SyncHolds;
import io.batchgate.gateway.ports.collect.SyncRun;
import io.batchgate.gateway.ports.extract.Extractor;
import io.batchgate.gateway.service.commands.ApprovalLog;
import io.batchgate.gateway.store.Store;
import java.io.Closeable;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The gateway's work in the background: checks, steps, jobs and recurring tasks. */
final class BackgroundWork implements Closeable {
    private static final int CHECK_THREADS = 8;

    private final GatewayContext context;
    private final Ledger ledger;
    private final Intake intake;
    private final Outbox outbox;
    private final CommandRunner commands;
    private final Pools pools = new Pools();
    private final Warehouses warehouses;
    private final LoadAction loads;
    private final Extractor extractor;
    private final JobScheduler jobs;
    private final WorkerLoop<Step> steps;
    private final EarlyChecks earlyChecks;
    private final Checker checker;
    private final PartialJoins joins;
    private final DeadlineMonitor deadlineMonitor;
    private final StuckAlerts stuckAlerts;
    private final RiskAlerts riskAlerts;

    BackgroundWork(GatewayContext context) throws IOException {
        Supplier<Settings> settings = context.settings();
        Store store = context.store();
        Clock clock = context.clock();
        this.context = context;
        this.ledger = context.ledger();
        this.intake = context.intake();
        this.outbox = new Outbox(settings.get().ledger().data(), store, clock);
        this.warehouses = new Warehouses(settings, ledger, store.scratch().folder());
        this.loads = new LoadAction(settings, ledger, store, warehouses, pools, new ChainEnds(), clock);
        this.commands = new CommandRunner(settings, clock);
        CallRunner caller = new CallRunner(commands, clock);
        StepAction triggers = new RestrictionGuard(settings, ledger, new TriggerAction(ledger, store, caller));
        this.steps = new WorkerLoop<>(
                ledger,
                new StepQueue(
                        settings,
                        ledger,
                        pools,
                        Map.of(
                                Step.Kind.DERIVE,
                                new DeriveAction(settings, ledger, store),
                                Step.Kind.LOAD,
                                new RestrictionGuard(settings, ledger, loads),
                                Step.Kind.UNLOAD,
                                loads,
                                Step.Kind.RUN,
                                triggers,
                                Step.Kind.HTTP,
                                triggers,
                                Step.Kind.DELIVER,
                                new RestrictionGuard(
                                        settings,
                                        ledger,
                                        new DeliverAction(settings, ledger, clock, outbox, context.traffic())))));
        this.earlyChecks = new EarlyChecks(ledger, store, loads);
        intake.onFastUpload(earlyChecks::begin);
        this.checker = new Checker(settings, ledger, store, loads, earlyChecks, steps, clock);
        this.joins = new PartialJoins(store, clock);
        this.extractor = new Extractor(settings, ledger, store, intake, warehouses, clock);
        this.jobs = new JobScheduler(settings, ledger, new JobSteps(caller, warehouses, extractor, clock), loads);
        this.deadlineMonitor = new DeadlineMonitor(settings, ledger, clock);
        this.stuckAlerts = new StuckAlerts(settings, ledger, clock);
        this.riskAlerts = new RiskAlerts(settings, ledger, clock);
    }

    /** Fits the threads, the recurring tasks and the ledger to the settings in force. */
    void follow() {
        Settings settings = context.settings().get();
        // A job runs one date at a time, so with a thread each, none can hold up a check or another job.
        long jobThreads = settings.jobs().all().size()
                + settings.feeds().all().stream()
                        .filter(feed -> feed.extract() != null)
                        .count();
        ledger.tasks().setWidth(CHECK_THREADS + pools.follow(settings) + (int) jobThreads);
        AlertDispatch alertDispatch = new AlertDispatch(settings, ledger, context.clock());
        List<RecurringTask> recurringTasks = recurringTasks(settings);
        recurringTasks.addAll(alertDispatch.recurringTasks());
        ledger.change(tx -> {
            jobs.register(tx);
            SyncHolds.register(tx, settings);
            deadlineMonitor.register(tx);
            alertDispatch.register(tx);
            WatchedTask.register(tx, recurringTasks);
            ledger.recurringTasks().set(Lists.transform(recurringTasks, task -> WatchedTask.of(task, ledger)));
        });
    }

    void start() {
        warehouses.clearWorkFiles();
        ledger.tasks()
                .start(Map.of(
                        TaskQueue.Kind.ARRIVAL,
                        new Assembler(context.settings(), ledger, context.store(), intake, joins, context.clock()),
                        TaskQueue.Kind.CHECK,
                        checker,
                        TaskQueue.Kind.POOL,
                        steps,
                        TaskQueue.Kind.JOB,
                        jobs));
        ledger.recurringTasks().start();
    }

    /** Begins nothing new. What is running goes on. */
    void windDown() {
        ledger.recurringTasks().windDown();
        ledger.tasks().windDown();
    }

    /** Interrupts what is still running. The next start, or another gateway, settles it. */
    @Override
    public void close() {
        windDown();
        commands.close();
        ledger.recurringTasks().stop();
        ledger.tasks().stop();
        earlyChecks.close();
        joins.close();
        warehouses.close();
    }

    private List<RecurringTask> recurringTasks(Settings settings) {
        Retention retention = new Retention(settings, context.settings(), ledger, context.store(), context.clock());
        List<RecurringTask> recurringTasks = new ArrayList<>(List.of(
                new RecurringTask("watch", Duration.ofSeconds(1), () -> {
                    checker.resumeDeferred();
                    jobs.followClock();
                    loads.resumeWaiting();
                    deadlineMonitor.run();
                    stuckAlerts.run();
                    ApprovalLog.expire(ledger, context.settings(), context.clock());
                    riskAlerts.run();
                }),
                new RecurringTask("extracts", Extractor.pause(settings), extractor::requestDue),
                new RecurringTask("retention", retention.pause(), retention),
                new RecurringTask("tidy", Duration.ofHours(1), () -> {
                    intake.expire();
                    outbox.tidy(ledger);
                    ledger.change(tx -> tx.progress().tidy());
                    Audit.index(ledger);
                })));
        if (ledger.isShared()) {
            recurringTasks.add(
                    new RecurringTask("takeover", Duration.ofSeconds(2), new Failover(context, ledger, warehouses)));
        }
        recurringTasks.addAll(new WarehouseUpkeep(warehouses, ledger, context.clock()).recurringTasks(settings));
        settings.systems().forEach((code, system) -> {
            if (system.collect() != null) {
                recurringTasks.add(new RecurringTask(
                        "collect " + code, system.collect().every(), new Collector(system, settings, context)));
            }
        });
        settings.syncs()
                .forEach((name, sync) -> recurringTasks.add(new RecurringTask(
                        "sync " + name,
                        sync.every(),
                        SyncRun.scheduled(name, settings, ledger, context.traffic(), context.clock()))));
        return recurringTasks;
    }
}
