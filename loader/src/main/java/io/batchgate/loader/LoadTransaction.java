package io.batchgate.loader;

import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;

/** The steps that append a file exactly once, or take it out again, on any database. */
final class LoadTransaction {
    private final Session session;
    private final Places places;
    private final Table table;
    private final LoadLog log;
    private final TableRows tableRows;

    LoadTransaction(Session session, Places places) {
        this.session = session;
        this.places = places;
        this.table = places.table();
        this.log = new LoadLog(session, places.log());
        this.tableRows = new TableRows(session, table);
    }

    OptionalLong append(Load load, RowSource rows, BooleanSupplier stillWanted, Clock clock)
            throws SQLException, WarehouseException, IOException {
        lock(load.path());
        boolean tableExists = table.exists() || existsOnceLocked();
        if (!stillWanted.getAsBoolean()) {
            return OptionalLong.empty();
        }
        List<LoadLog.Entry> earlier = log.entries(table, load.path());
        for (LoadLog.Entry entry : earlier) {
            if (entry.attemptId().equals(load.attemptId()) && entry.sha256().equals(load.sha256())) {
                session.reveal(table);
                return OptionalLong.of(entry.rowCount());
            }
        }

        TableShape shape = TableShape.of(rows);
        TableDefinition definition = new TableDefinition(session, table);
        if (!tableExists) {
            definition.create(shape, List.of());
            Optional<AppliedFiles> ofDroppedTable = places.appliedFilesIfAny(session);
            if (ofDroppedTable.isPresent()) {
                ofDroppedTable.get().clear();
            }
        }
        List<TableColumn> columns = definition.fit(shape);
        if (tableExists && !earlier.isEmpty()) {
            tableRows.deleteLoads(
                    LoadLog.ids(earlier),
                    OptionalLong.of(earlier.get(earlier.size() - 1).rowCount()));
        }
        long loadId = log.nextId();
        long count = tableRows.copy(columns, load, loadId, rows);
        log.add(loadId, load, table, count, clock.instant());
        session.commit();
        session.reveal(table);
        return OptionalLong.of(count);
    }

    void remove(String path, BooleanSupplier stillWanted) throws SQLException, WarehouseException {
        lock(path);
        if (!stillWanted.getAsBoolean()) {
            return;
        }
        List<Long> appended = new ArrayList<>(LoadLog.ids(log.entries(table, path)));
        // Rows that a file only merged or updated are not that file's to take away.
        Optional<AppliedFiles> applied = places.appliedFilesIfAny(session);
        if (applied.isPresent()) {
            appended.removeAll(applied.get().loadIds(path));
        }
        if (Places.now(session, table).exists()) {
            tableRows.deleteLoads(appended, OptionalLong.empty());
        }
        log.remove(appended);
        session.commit();
    }

    private void lock(String path) throws SQLException, WarehouseException {
        session.lockShared(places.rowsLock());
        session.lock("path " + table.qualifiedName() + " " + path);
    }

    /** A table is created along with its first rows, so that nobody sees it empty. Other first loads wait for that. */
    private boolean existsOnceLocked() throws SQLException, WarehouseException {
        session.lock("table " + table.qualifiedName());
        return Places.now(session, table).exists();
    }
}
