package io.batchgate.gateway.pipeline.loading;

import io.batchgate.loader.spi.RowFilter;
import io.batchgate.loader.spi.TableChange;
import io.batchgate.loader.spi.WarehouseException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * The rows that may be an appended file's, although no load id says so. Loads under a ledger of format 1 left two kinds:
 * those in a table that was copied without its log, and those that an update gave its own id.
 */
record UntracedRows(Timeline timeline) {
    long count(LoadPlan.Removal removal) throws WarehouseException {
        TimelineFile file = removal.file();
        TableChange table = timeline.table();
        boolean copied = removal.loadIds().isEmpty();
        if (file == null
                || timeline.history().recordOf(file).isPresent()
                || !(copied || timeline.destination().amended())
                || TableChange.total(table.count(removal.filter())) >= removal.rows()) {
            return 0;
        }
        Map<Long, Long> rows = new HashMap<>(table.count(
                new RowFilter(file.rules().constants(), timeline.destination().amended() ? null : file.date(), null)));
        Set<Long> ids = Set.copyOf(rows.keySet());
        table.logged(ids).stream()
                .filter(load ->
                        !timeline.history().isAmendment(Timeline.parse(load.path())) && (load.here() || !copied))
                .forEach(load -> rows.remove(load.loadId()));
        timeline.read(tx -> tx.tableLoads().withIds(ids)).stream()
                .filter(load -> load.tableId().equals(timeline.destination().tableId()))
                .forEach(load -> rows.remove(load.loadId()));
        rows.remove(TableChange.NO_LOAD);
        return TableChange.total(rows);
    }
}
