package io.batchgate.gateway.pipeline.loading;

import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.config.Target;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.pipeline.steps.Outcome;
import io.batchgate.gateway.pipeline.steps.Pools;
import io.batchgate.gateway.pipeline.steps.StepAction;
import io.batchgate.gateway.store.Store;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Loads an accepted version into its target's table, or takes a withdrawn one back out, by its mode's strategy. */
public record LoadAction(Supplier<Settings> settings, Ledger ledger, Store store, Warehouses warehouses, Pools pools)
        implements StepAction {
    @Override
    public Outcome perform(Work work) throws IOException {
        Target.LoadSettings destination = work.target().load();
        if (destination == null) {
            return Outcome.of(Step.State.SKIPPED, Message.of("pipeline.load-removed"));
        }
        if (work.definition().layout() == null) {
            return Outcome.of(Step.State.FAILED, Message.of("pipeline.no-columns"));
        }
        try {
            return LoadStrategy.of(destination.mode()).perform(work, context(destination));
        } catch (WarehouseException e) {
            return Outcome.of(e);
        }
    }

    /** Null unless this version's rows may stream into its table while it is being checked. */
    public @Nullable EarlyLoad earlyLoad(TrackedFile file, Version version, Target target) {
        Target.LoadSettings destination = target.load();
        if (destination == null) {
            return null;
        }
        LoadStrategy.Context context = context(destination);
        return LoadStrategy.of(destination.mode()).canLoadEarly(file, context)
                ? new EarlyLoad(file, version, context, pools)
                : null;
    }

    /** A load finds its own attempt id in the warehouse if it has committed before. */
    @Override
    public boolean isRepeatable(Step step, Target target) {
        return true;
    }

    private LoadStrategy.Context context(Target.LoadSettings destination) {
        Settings now = settings.get();
        return new LoadStrategy.Context(
                now.feeds(),
                ledger,
                new LoadRoute(destination, store, now.limits()),
                warehouses.named(destination.database()).loader());
    }
}
