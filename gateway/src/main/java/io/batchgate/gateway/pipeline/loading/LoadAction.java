package io.batchgate.gateway.pipeline.loading;

import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.LoadMode;
import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.config.Target;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.pipeline.checking.HeadStart;
import io.batchgate.gateway.pipeline.steps.Pools;
import io.batchgate.gateway.pipeline.steps.StepAction;
import io.batchgate.gateway.store.Store;
import io.batchgate.loader.Warehouse;
import io.batchgate.loader.WarehouseException;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Loads an accepted version into its target's table, or takes a withdrawn one back out. */
public final class LoadAction implements StepAction, HeadStart.Source {
    private final Supplier<Settings> settings;
    private final Ledger ledger;
    private final Loads loads;
    private final Warehouses warehouses;
    private final Pools pools;

    public LoadAction(Supplier<Settings> settings, Ledger ledger, Store store, Warehouses warehouses, Pools pools) {
        this.settings = settings;
        this.ledger = ledger;
        this.loads = new Loads(store, () -> settings.get().limits());
        this.warehouses = warehouses;
        this.pools = pools;
    }

    @Override
    public Outcome perform(Work work) throws IOException {
        Target.LoadSettings destination = work.target().load();
        if (destination == null) {
            return Outcome.of(Step.State.SKIPPED, "the target no longer has a load");
        }
        if (work.definition().layout() == null) {
            return Outcome.of(Step.State.FAILED, "the file came while its feed had no columns; recheck it");
        }
        boolean unloads = work.step().kind() == Step.Kind.UNLOAD;
        if (unloads && destination.mode().amends() && work.step().approval() != Step.Approval.RELEASED) {
            return Outcome.of(
                    Step.State.HELD, "what this file changed cannot be undone; mend the table, then release it");
        }
        Warehouse warehouse = warehouses.named(destination.database());
        try {
            if (destination.mode() != LoadMode.APPEND) {
                Feed feed = settings.get().feeds().of(work.file().path()).orElseThrow();
                return new OrderedLoad(work, feed, destination, ledger, loads).perform(warehouse);
            }
            if (unloads) {
                warehouse.remove(destination.table(), work.file().path().toString(), () -> acceptedId(work) == null);
                return Outcome.done(null);
            }
            return append(work, destination, warehouse);
        } catch (WarehouseException e) {
            return Outcome.of(
                    e.isTransient() ? Step.State.RETRYING : Step.State.FAILED, String.valueOf(e.getMessage()));
        }
    }

    /** Only a plain append goes ahead, of which nobody has asked that it wait. */
    @Override
    public HeadStart offer(TrackedFile file, Version version, Target target) {
        Target.LoadSettings destination = target.load();
        if (destination == null || destination.mode() != LoadMode.APPEND) {
            return HeadStart.NONE;
        }
        boolean mayBeHeld = file.acceptedId() != null
                && (settings.get()
                                .feeds()
                                .of(file.path())
                                .orElseThrow()
                                .policy()
                                .holdsCorrections()
                        || !amenders(destination).isEmpty());
        return mayBeHeld
                ? HeadStart.NONE
                : new EarlyLoad(file, version, destination, warehouses.named(destination.database()), ledger, pools);
    }

    /** A load finds its own attempt id in the warehouse if it has committed before. */
    @Override
    public boolean isRepeatable(Step step, Target target) {
        return true;
    }

    private Outcome append(Work work, Target.LoadSettings destination, Warehouse warehouse)
            throws WarehouseException, IOException {
        if (work.step().approval() != Step.Approval.RELEASED && wouldUndoAmendments(work, destination)) {
            return Outcome.of(
                    Step.State.HELD,
                    "loading it again would undo what an update or delete feed has done to its rows since; release it to load all the same");
        }
        Loads.Loadable stored = new Loads.Loadable(work.file(), work.version(), work.definition(), work.step(), false);
        OptionalLong loaded = warehouse.append(
                Loads.describe(stored, destination),
                loads.rows(stored),
                () -> Objects.equals(acceptedId(work), work.version().id()));
        return loaded.isPresent()
                ? Outcome.done(loaded.getAsLong())
                : Outcome.of(Step.State.SKIPPED, "a newer version has taken its place");
    }

    private boolean wouldUndoAmendments(Work work, Target.LoadSettings destination) {
        return ledger.read(tx -> tx.steps()
                .lastLoaded(work.file().id())
                .filter(loadedAt -> amenders(destination).stream()
                        .anyMatch(feed -> tx.steps().loadedSince(Subject.of(feed.key()), loadedAt)))
                .isPresent());
    }

    private List<Feed> amenders(Target.LoadSettings destination) {
        return settings.get().feeds().amending(destination.tableKey());
    }

    private @Nullable Long acceptedId(Work work) {
        return ledger.read(tx -> tx.files().get(work.file().id())).acceptedId();
    }
}
