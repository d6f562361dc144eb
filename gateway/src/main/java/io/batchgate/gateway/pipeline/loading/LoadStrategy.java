package io.batchgate.gateway.pipeline.loading;

/** What one mode does with a file that is loaded or withdrawn. */
interface LoadStrategy {
/** What a strategy works with. */
record Context(Feeds feeds, Ledger ledger, LoadRoute route, Loader loader) {
Target.LoadSettings destination() { return route.destination(); }
}

static LoadStrategy of(LoadMode mode) {
return switch (mode) {
case APPEND -> new AppendStrategy();
case REPLACE, UPSERT -> new RebuildStrategy(mode.takesIncrements());
case UPDATE -> new AmendStrategy(table -> table::update);
case DELETE -> new AmendStrategy(table -> table::delete);
};
}

Outcome perform(StepAction.Work work, Context context) throws WarehouseException, IOException;

/** Whether a file's rows may stream into the table while it is being checked. */
default boolean canLoadEarly(TrackedFile file, Context context) { return false; }
}
