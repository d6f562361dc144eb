package io.batchgate.gateway.pipeline.loading;

import io.batchgate.gateway.ledger.Restores;
import io.batchgate.gateway.ledger.TableLoads;
import io.batchgate.loader.spi.LoggedLoad;
import io.batchgate.loader.spi.RowFilter;
import io.batchgate.loader.spi.TableChange;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.naming.FilePath;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The rows that may be an appended file's, although no load id says so. */
record UntracedRows(Timeline timeline) {
    long count(LoadPlan.Removal removal) throws WarehouseException {
        TimelineFile file = removal.file();
        return file != null && timeline.history().recordOf(file).isEmpty()
                ? ofFormat1(removal, file)
                : forgotten(removal.path());
    }

    /** Those in a table that was copied without its log, and those that an update gave its own id. */
    private long ofFormat1(LoadPlan.Removal removal, TimelineFile file) throws WarehouseException {
        Destination destination = timeline.destination();
        boolean copied = removal.loadIds().isEmpty();
        if (!(copied || destination.amended())
                || TableChange.total(timeline.table().count(removal.filter())) >= removal.rows()) {
            return 0;
        }
        return unexplained(
                new RowFilter(file.rules().constants(), destination.amended() ? null : file.date(), null),
                load -> !timeline.history().isAmendment(Timeline.parse(load.path())) && (load.here() || !copied),
                load -> load.tableId().equals(destination.tableId()));
    }

    /** Those of a file or correction that a restore has forgotten, in a table that was copied without its log. */
    private long forgotten(FilePath path) throws WarehouseException {
        Restores.Restore restore = timeline.destination().restore();
        LocalDate date = path.folder().date();
        if (restore == null || !restore.mayHaveForgotten(date)) {
            return 0;
        }
        return unexplained(
                new RowFilter(timeline.destination().load().rules().constants(), date, null),
                load -> load.here()
                        || Timeline.parse(load.path()).folder().date().equals(date),
                load -> load.path().folder().date().equals(date));
    }

    /** Counts the rows whose load id neither the log nor the ledger explains. */
    private long unexplained(RowFilter filter, Predicate<LoggedLoad> byLog, Predicate<TableLoads.Entry> byLedger)
            throws WarehouseException {
        Map<Long, Long> rows = new HashMap<>(timeline.table().count(filter));
        Set<Long> ids = Set.copyOf(rows.keySet());
        timeline.table().logged(ids).stream().filter(byLog).forEach(load -> rows.remove(load.loadId()));
        timeline.records().loadsWithIds(ids).stream().filter(byLedger).forEach(load -> rows.remove(load.loadId()));
        rows.remove(TableChange.NO_LOAD);
        return TableChange.total(rows);
    }
}
