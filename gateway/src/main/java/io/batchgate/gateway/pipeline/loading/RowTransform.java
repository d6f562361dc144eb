package io.batchgate.gateway.pipeline.loading;

/** A change to a file's rows on their way into a table. */
@FunctionalInterface
interface RowTransform {
RowSource apply(RowSource rows) throws WarehouseException;

/** What the settings ask for, in the order in which it is done. */
static List<RowTransform> chainFor(Target.LoadSettings destination) { return List.of(rows -> ConstantRows.of(destination.constants(), rows)); }
}
