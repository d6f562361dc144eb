package io.batchgate.loader.sql;

import io.batchgate.loader.spi.Load;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;

/** The steps that append a file exactly once, or take it out again, on any database. */
final class AppendTransaction {
    private final LoadConnection connection;
    private final LoadTables tables;
    private final TableLocation table;
    private final LoadLog log;
    private final TableRows tableRows;

    AppendTransaction(LoadTables tables) {
        this.connection = tables.connection();
        this.tables = tables;
        this.table = tables.table();
        this.log = tables.log();
        this.tableRows = new TableRows(connection, table);
    }

    OptionalLong append(Load load, RowSource rows, DisplayNames names, BooleanSupplier stillWanted, Clock clock)
            throws SQLException, WarehouseException, IOException {
        lock(load.path());
        boolean tableExists = table.exists() || existsOnceLocked();
        if (!stillWanted.getAsBoolean()) {
            return OptionalLong.empty();
        }
        List<LoadLog.LoggedLoad> earlier = log.entries(table, load.path());
        for (LoadLog.LoggedLoad entry : earlier) {
            if (entry.attemptId().equals(load.attemptId()) && entry.sha256().equals(load.sha256())) {
                connection.catalog().publish(table);
                return OptionalLong.of(entry.rowCount());
            }
        }

        RequiredColumns required = RequiredColumns.of(rows);
        TableDefinition definition = new TableDefinition(connection, table, names);
        if (!tableExists) {
            definition.create(required, List.of());
            tables.clearAppliedFiles();
        }
        List<TableColumn> columns = definition.match(required);
        if (tableExists && !earlier.isEmpty()) {
            long lastCount = earlier.get(earlier.size() - 1).rowCount();
            tableRows.deleteLoads(LoadLog.ids(earlier), OptionalLong.of(lastCount));
        }
        long loadId = log.nextId();
        long count = tableRows.insert(columns, load, loadId, rows);
        log.add(loadId, load, table, count, clock.instant());
        connection.commit();
        connection.catalog().publish(table);
        return OptionalLong.of(count);
    }

    void remove(String path, BooleanSupplier stillWanted) throws SQLException, WarehouseException {
        lock(path);
        if (!stillWanted.getAsBoolean()) {
            return;
        }
        List<Long> appended = new ArrayList<>(LoadLog.ids(log.entries(table, path)));
        // Rows that a file only merged or updated are not that file's to take away.
        AppliedFiles applied = tables.findAppliedFiles();
        if (applied.location().exists()) {
            appended.removeAll(applied.loadIds(path));
        }
        if (tables.locateAgain().exists()) {
            tableRows.deleteLoads(appended, OptionalLong.empty());
        }
        log.remove(appended);
        connection.commit();
    }

    private void lock(String path) throws SQLException, WarehouseException {
        connection.lockShared(tables.rowsLock());
        connection.lock("path " + table.qualifiedName() + " " + path);
    }

    /** A table is created along with its first rows, so that nobody sees it empty. Other first loads wait for that. */
    private boolean existsOnceLocked() throws SQLException, WarehouseException {
        connection.lock("table " + table.qualifiedName());
        return tables.locateAgain().exists();
    }
}
