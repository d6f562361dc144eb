package io.batchgate.gateway.loading;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.checking.HeadStart;
import io.batchgate.gateway.checking.Inspection;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.settings.Settings;
import io.batchgate.gateway.settings.Target;
import io.batchgate.gateway.steps.Lanes;
import io.batchgate.gateway.steps.StepAction;
import io.batchgate.gateway.store.Store;
import io.batchgate.loader.Load;
import io.batchgate.loader.Warehouse;
import io.batchgate.loader.WarehouseException;
import io.batchgate.naming.FilePath;
import io.batchgate.validator.layout.Layout;
import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;

/** Loads an accepted version into its target's table. */
public final class LoadAction implements StepAction, HeadStart.Source, AutoCloseable {
    private final Settings settings;
    private final Ledger ledger;
    private final Store store;
    private final Lanes lanes;
    private final Map<String, Warehouse> warehouses = new HashMap<>();

    public LoadAction(Settings settings, Ledger ledger, Store store, Lanes lanes) {
        this.lanes = lanes;
        this.settings = settings;
        this.ledger = ledger;
        this.store = store;
        settings.databases().forEach((name, database) -> warehouses.put(name, Warehouse.of(database.database())));
    }

    @Override
    public Outcome perform(Work work) throws IOException {
        Target.LoadSettings destination = work.target().load();
        Layout layout = work.definition().layout();
        if (destination == null) {
            return Outcome.of(Step.State.SKIPPED, "the target no longer has a load");
        }
        if (layout == null) {
            return Outcome.of(Step.State.FAILED, "the file came while its feed had no columns");
        }
        FilePath path = work.file().path();
        Load load = new Load(
                work.step().attemptId(),
                work.file().feed(),
                path.toString(),
                work.number(),
                work.content().sha256(),
                path.folder().date(),
                destination.table());
        RowSource rows = Inspection.dataFile(
                        () -> Files.newInputStream(store.path(work.content().blob())),
                        layout,
                        path,
                        settings.limits(),
                        store.scratch())
                .goodRows(requireNonNull(work.version().rows()));
        try {
            OptionalLong loaded =
                    requireNonNull(warehouses.get(destination.database())).append(load, rows, () -> isAccepted(work));
            return loaded.isPresent()
                    ? Outcome.done(loaded.getAsLong())
                    : Outcome.of(Step.State.SKIPPED, "a newer version has taken its place");
        } catch (WarehouseException e) {
            return Outcome.of(e.isPassing() ? Step.State.RETRYING : Step.State.FAILED, String.valueOf(e.getMessage()));
        }
    }

    @Override
    public HeadStart offer(TrackedFile file, Version version, Target target) {
        Target.LoadSettings destination = target.load();
        return destination == null
                ? HeadStart.NONE
                : new EarlyLoad(
                        file,
                        version,
                        destination,
                        requireNonNull(warehouses.get(destination.database())),
                        ledger,
                        lanes);
    }

    /** A load finds its own attempt id in the warehouse if it has committed before. */
    @Override
    public boolean isRepeatable(Target target) {
        return true;
    }

    @Override
    public void close() {
        warehouses.values().forEach(Warehouse::close);
    }

    private boolean isAccepted(Work work) {
        return Objects.equals(
                ledger.read(books -> books.files().get(work.file().id())).acceptedId(),
                work.version().id());
    }
}
