package io.batchgate.gateway.pipeline.loading;

import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.loader.spi.TableChange;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.naming.Extent;

/** The modes {@code replace} and {@code upsert}: the table is the newest full file, and any increments after it. */
record RebuildStrategy(boolean takesIncrements) implements OrderedStrategy {
    /** Looking for foreign rows reads the whole table, so it is done only if the plan depends on it. */
    @Override
    public LoadPlan plan(Step step, LoadPlan.Facts facts, TableChange table, boolean amended)
            throws WarehouseException {
        boolean unloadsAnyway = step.kind() == Step.Kind.UNLOAD && step.approval() == Step.Approval.RELEASED;
        LoadPlan plain = LoadPlan.rebuildable(facts, takesIncrements, false);
        LoadPlan guarded = LoadPlan.rebuildable(facts, takesIncrements, true);
        return unloadsAnyway || plain.equals(guarded) || !(amended || table.hasForeignRows()) ? plain : guarded;
    }

    @Override
    public Operation operation(Extent extent) {
        return extent == Extent.ALL ? TableChange::insert : TableChange::merge;
    }

    @Override
    public boolean replays() {
        return true;
    }
}
