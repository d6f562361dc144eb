package io.batchgate.gateway.pipeline.loading;

import io.batchgate.gateway.config.Catalog;
import io.batchgate.gateway.config.FeedLoad;
import io.batchgate.gateway.config.LoadRules;
import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.config.Target;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.LoadStep;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.ledger.status.StatusSnapshot;
import io.batchgate.gateway.pipeline.steps.Outcome;
import io.batchgate.gateway.pipeline.steps.Pools;
import io.batchgate.gateway.pipeline.steps.StepAction;
import io.batchgate.gateway.pipeline.steps.StepSequence;
import io.batchgate.gateway.store.Store;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import java.io.IOException;
import java.time.Clock;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Loads an accepted version into its target's table, or takes a withdrawn one back out. */
public record LoadAction(
        Supplier<Settings> settings,
        Ledger ledger,
        Store store,
        Warehouses warehouses,
        Pools pools,
        ChainEnds chainEnds,
        Clock clock)
        implements StepAction {
    @Override
    public Outcome perform(Work work) throws IOException {
        Settings now = settings.get();
        FeedLoad load = ledger.read(
                        tx -> loadOf(tx, now, work.file().path(), work.step().slot()))
                .orElse(null);
        if (load == null) {
            return work.step().kind() == Step.Kind.UNLOAD
                    ? Outcome.of(Step.State.FAILED, Message.of("pipeline.rows-stay"))
                    : Outcome.of(Step.State.SKIPPED, Message.of("pipeline.load-removed"));
        }
        if (work.definition().layout() == null) {
            return Outcome.of(Step.State.FAILED, Message.of("pipeline.no-columns"));
        }
        // A correction renews two files of changes, which are only right together.
        if (work.target().getsChanges()
                && load.rules().mode().ownsTable()
                && ledger.read(tx -> tx.loadSteps().isBeingRenewed(load.key()))) {
            return Outcome.of(Step.State.RETRYING, Message.of("pipeline.awaits-renewal"));
        }
        Step step = work.step();
        Optional<JobBarrier.Reader> reader = load.rules().mode().isOrdered()
                ? ledger.read(tx -> barrier(tx, now).firstReader(load))
                : Optional.empty();
        if (reader.isPresent()
                && ledger.read(tx -> barrier(tx, now).mustWait(work.file().path(), reader.get()))) {
            return Outcome.of(
                            Step.State.PENDING,
                            ledger.read(tx -> barrier(tx, now).describe(reader.get())))
                    .then(tx -> tx.loadSteps().awaitJob(step.id()));
        }
        try {
            Destination destination = destination(now, load);
            if (step.kind() == Step.Kind.UNLOAD) {
                destination
                        .loader()
                        .recordWithdrawal(
                                destination.table(), work.file().path().toString(), step.attemptId());
            }
            Optional<Outcome> appended = step.kind() == Step.Kind.LOAD
                            && isFirstAppend(work.file(), work.version().id(), destination, 1)
                    ? append(work, destination)
                    : Optional.empty();
            return appended.isPresent()
                    ? appended.get()
                    : new TableLoad(
                                    step.id(),
                                    work.file(),
                                    destination,
                                    reader.map(JobBarrier.Reader::date).orElse(LocalDate.MAX),
                                    chainEnds)
                            .perform();
        } catch (WarehouseException e) {
            return Outcome.of(e);
        }
    }

    /** Null unless this version's rows may stream into its table while it is being checked. An open upload has no version yet. */
    public @Nullable EarlyLoad earlyLoad(TrackedFile file, @Nullable Version version) {
        Settings now = settings.get();
        return now.feeds().loadsOf(file.path()).stream()
                .findFirst()
                .filter(load -> !now.feeds().restricts(file.path()))
                // A destination reads all writers of its table, which is costly with many senders.
                .filter(load -> !load.rules().mode().isOrdered())
                .filter(load -> !ledger.read(
                        tx -> tx.overrides().isPaused(Subject.of(file.path().feed()))))
                .map(load -> destination(now, load))
                .filter(destination ->
                        isFirstAppend(file, version == null ? Long.MAX_VALUE : version.id(), destination, 0))
                .map(destination -> new EarlyLoad(file, version, now, settings, destination, pools))
                .orElse(null);
    }

    /** Reopens the loads that no longer wait for what their message says. */
    public void resumeWaiting() {
        if (!ledger.read(this::freed).isEmpty()) {
            ledger.change(tx ->
                    freed(tx).forEach(step -> StepSequence.reopen(tx, tx.steps().get(step.id()))));
        }
    }

    /** A load finds its own attempt id in the warehouse if it has committed before. */
    @Override
    public boolean isRepeatable(Step step, Target target) {
        return true;
    }

    private List<LoadStep> freed(LedgerTransaction tx) {
        Settings now = settings.get();
        JobBarrier barrier = barrier(tx, now);
        Map<String, Optional<JobBarrier.Reader>> readers = new HashMap<>();
        return tx.loadSteps().awaitingJob().stream()
                .filter(step -> loadOf(tx, now, step.path(), step.slot())
                        .flatMap(load ->
                                readers.computeIfAbsent(load.settings().tableKey(), table -> barrier.firstReader(load)))
                        .filter(reader -> barrier.mustWait(step.path(), reader)
                                && barrier.describe(reader).equals(step.message()))
                        .isEmpty())
                .toList();
    }

    /** Such a file, which most are, needs no plan: it has no earlier rows, and no other file depends on it. */
    private boolean isFirstAppend(TrackedFile file, long versionId, Destination destination, int ownSteps) {
        return destination.appendsFreely()
                && !destination.mayHaveForgotten(file.path(), versionId)
                && ledger.read(tx ->
                        tx.loadSteps().isFirst(file.id(), destination.key().slot(), ownSteps));
    }

    /** Empty if it turns out, under the lock, to need a plan after all. */
    private Optional<Outcome> append(Work work, Destination destination) throws WarehouseException, IOException {
        TrackedFile file = work.file();
        long versionId = work.version().id();
        LoadRules rules = destination.load().rules();
        LoadRoute.Input input = destination
                .route()
                .of(work.step().attemptId(), file.path(), file.feed(), rules, work.version(), work.definition());
        BooleanSupplier stillWanted = () -> ledger.read(tx ->
                Objects.equals(tx.files().get(file.id()).acceptedId(), versionId) && destination.isStillUnamended(tx));
        return destination
                .loader()
                .append(input.load(), input.rows(), stillWanted)
                .map(load -> Outcome.done(load.rows()).then(tx -> {
                    tx.tableLoads()
                            .add(
                                    file.id(),
                                    work.step().slot(),
                                    versionId,
                                    destination.tableId(),
                                    load.loadId(),
                                    rules,
                                    null);
                    destination.recordWriter(tx, versionId, load.loadId());
                }));
    }

    private static Optional<FeedLoad> loadOf(LedgerTransaction tx, Settings now, FilePath path, int slot) {
        return Optional.ofNullable(tx.loadSlots().of(now.feeds().loadsOf(path)).get(slot));
    }

    private JobBarrier barrier(LedgerTransaction tx, Settings now) {
        return new JobBarrier(StatusSnapshot.of(tx, Catalog.of(now), clock));
    }

    private Destination destination(Settings now, FeedLoad load) {
        return Destination.of(
                now, ledger, store, warehouses.named(load.settings().database()).loader(), load);
    }
}
