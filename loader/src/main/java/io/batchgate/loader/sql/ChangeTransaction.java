package io.batchgate.loader.sql;

import io.batchgate.loader.spi.Load;
import io.batchgate.loader.spi.TableChange;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/** A {@link TableChange} on any database. */
final class ChangeTransaction implements TableChange {

    private final LoadConnection connection;
    private final DisplayNames names;
    private final Clock clock;
    private final TableLocation table;
    private final LoadLog log;
    private final AppliedFiles files;
    private final TableDefinition definition;
    private final TableRows tableRows;

    /** What earlier tries of this change found that the table must hold. */
    private final List<RequiredColumns> pending;

    private boolean exists;

    /** Stays set if an operation fails, so that work which carries on regardless cannot commit half of that operation. */
    private boolean inOperation;

    /** Waits for the table's lock. */
    ChangeTransaction(LoadTables tables, List<RequiredColumns> pending, DisplayNames names, Clock clock)
            throws SQLException, WarehouseException {
        this.names = names;
        this.connection = tables.connection();
        this.clock = clock;
        this.pending = pending;
        this.files = tables.appliedFiles();
        connection.lock(tables.rowsLock());
        this.table = tables.locateAgain();
        this.exists = table.exists();
        this.log = tables.log();
        this.definition = new TableDefinition(connection, table, names);
        this.tableRows = new TableRows(connection, table);
    }

    <T> T run(Work<T> work) throws SQLException, WarehouseException, IOException {
        T result = work.run(this);
        requireNoFailure();
        boolean loaded = exists
                && !table.storedName().equals(table.name())
                && !files.list().isEmpty();
        connection.commit();
        if (loaded) {
            connection.catalog().publish(table);
        }
        return result;
    }

    @Override
    public List<Applied> applied() throws WarehouseException {
        return perform(() -> exists ? files.list() : List.<Applied>of());
    }

    @Override
    public boolean hasForeignRows() throws WarehouseException {
        return perform(() ->
                exists && (definition.columns().containsKey("etl_load_id") ? files.missesRows() : tableRows.any()));
    }

    @Override
    public void clear() throws WarehouseException {
        perform(() -> {
            if (exists) {
                tableRows.deleteAll();
            }
            files.clear();
            return true;
        });
    }

    @Override
    public Applied insert(Load load, RowSource rows) throws WarehouseException, IOException {
        return perform(() -> {
            RequiredColumns required = requiredBy(rows);
            boolean created = createIfMissing(required);
            List<TableColumn> columns = definition.match(required);
            tableRows.deleteLoads(files.loadIds(load.path()), OptionalLong.empty());
            long loadId = log.nextId();
            long count = tableRows.insert(columns, load, loadId, rows);
            indexIf(created, required);
            return logLoad(load, loadId, count, 0);
        });
    }

    @Override
    public Applied merge(Load load, RowSource rows) throws WarehouseException, IOException {
        return perform(() -> {
            RequiredColumns required = requiredBy(rows);
            boolean created = createIfMissing(required);
            definition.match(required);
            long loadId = log.nextId();
            StagedRows staged = StagedRows.stage(connection, table, load, loadId, rows);
            staged.merge(required.types().keySet());
            indexIf(created, required);
            return logLoad(load, loadId, staged.count(), 0);
        });
    }

    @Override
    public Applied update(Load load, RowSource rows) throws WarehouseException, IOException {
        return perform(() -> {
            requireTable("update");

            Set<String> present = definition.columns().keySet();
            RequiredColumns required = requiredBy(rows)
                    .only(name -> !RequiredColumns.AUDIT_COLUMNS.contains(name) || present.contains(name));
            definition.match(required);
            long loadId = log.nextId();
            StagedRows staged = StagedRows.stage(connection, table, load, loadId, rows);
            long missingKeys = staged.update(required.types().keySet());
            return logLoad(load, loadId, staged.count(), missingKeys);
        });
    }

    @Override
    public Applied delete(Load load, RowSource rows) throws WarehouseException, IOException {
        return perform(() -> {
            requireTable("delete");
            RequiredColumns required = requiredBy(rows);
            definition.match(required.only(required.keys()::contains));
            long loadId = log.nextId();
            StagedRows staged = StagedRows.stage(connection, table, load, loadId, rows);
            return logLoad(load, loadId, staged.count(), staged.delete());
        });
    }

    @Override
    public void forget(String path) throws WarehouseException {
        perform(() -> {
            log.remove(LoadLog.ids(log.entries(table, path)));
            files.remove(path);
            return true;
        });
    }

    private RequiredColumns requiredBy(RowSource rows) throws WarehouseException {
        names.addLoad(rows.columns());
        return RequiredColumns.of(rows);
    }

    private boolean createIfMissing(RequiredColumns required) throws SQLException, WarehouseException {
        if (exists) {
            return false;
        }
        definition.create(required, required.keys());
        for (RequiredColumns later : pending) {
            definition.evolve(later);
        }
        // Any entries are those of a table that was dropped.
        files.clear();
        exists = true;
        return true;
    }

    private void indexIf(boolean created, RequiredColumns required) throws SQLException {
        if (created && !required.keys().isEmpty()) {
            connection.catalog().indexFirstRows(table, required.keys());
        }
    }

    private void requireTable(String mode) throws WarehouseException {
        if (!exists) {
            throw new WarehouseException(Message.of("loader.table-missing", table.qualifiedName(), mode));
        }
    }

    private Applied logLoad(Load load, long loadId, long rows, long missingKeys) throws SQLException {
        Applied file = new Applied(load.path(), load.sha256(), load.attemptId(), rows, missingKeys);
        log.add(loadId, load, table, rows, clock.instant());
        files.put(loadId, file);
        return file;
    }

    private <T, E extends Exception> T perform(Operation<T, E> operation) throws WarehouseException, E {
        requireNoFailure();
        inOperation = true;
        try {
            T result = operation.run();
            inOperation = false;
            return result;
        } catch (SQLException e) {
            throw connection.dialect().errors().ofLoad(e, names);
        }
    }

    private void requireNoFailure() {
        if (inOperation) {
            throw new IllegalStateException("A change cannot go on after one of its operations has failed");
        }
    }

    @FunctionalInterface
    private interface Operation<T, E extends Exception> {
        T run() throws SQLException, WarehouseException, E;
    }
}
