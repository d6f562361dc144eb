package io.batchgate.loader;

import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/** A {@link TableChange} on any database. */
final class ChangeTransaction implements TableChange {
    private final Backend backend;
    private final Session session;
    private final Clock clock;
    private final Table table;
    private final LoadLog log;
    private final AppliedFiles files;
    private final TableDefinition definition;
    private final TableRows tableRows;

    /** What earlier tries of this change found that the table must hold. */
    private final List<TableShape> foreseen;

    private boolean exists;

    /** Stays set if a step fails, so that work which carries on regardless cannot commit half of that step. */
    private boolean inStep;

    /** Waits for the table's lock. */
    ChangeTransaction(Backend backend, Session session, Places places, List<TableShape> foreseen, Clock clock)
            throws SQLException, WarehouseException {
        this.backend = backend;
        this.session = session;
        this.clock = clock;
        this.foreseen = foreseen;
        this.files = places.appliedFiles(session);
        session.lock(places.rowsLock());
        this.table = Places.now(session, places.table());
        this.exists = table.exists();
        this.log = new LoadLog(session, places.log());
        this.definition = new TableDefinition(session, table);
        this.tableRows = new TableRows(session, table);
    }

    <T> T run(Work<T> work) throws SQLException, WarehouseException, IOException {
        T result = work.run(this);
        requireNoFailure();
        boolean loaded = exists
                && !table.storedName().equals(table.name())
                && !files.list().isEmpty();
        session.commit();
        if (loaded) {
            session.reveal(table);
        }
        return result;
    }

    @Override
    public List<Applied> applied() throws WarehouseException {
        return step(() -> exists ? files.list() : List.<Applied>of());
    }

    @Override
    public boolean hasForeignRows() throws WarehouseException {
        return step(() ->
                exists && (tableRows.columnNames().contains("etl_load_id") ? files.missesRows() : tableRows.any()));
    }

    @Override
    public void clear() throws WarehouseException {
        step(() -> {
            if (exists) {
                tableRows.deleteAll();
            }
            files.clear();
            return true;
        });
    }

    @Override
    public Applied insert(Load load, RowSource fileRows) throws WarehouseException, IOException {
        return step(() -> {
            RowSource rows = ConstantRows.of(load, fileRows);
            TableShape shape = TableShape.of(rows);
            boolean created = createIfMissing(shape);
            List<TableColumn> columns = definition.fit(shape);
            tableRows.deleteLoads(files.loadIds(load.path()), OptionalLong.empty());
            long loadId = log.nextId();
            long count = tableRows.copy(columns, load, loadId, rows);
            indexIf(created, shape);
            return enter(load, loadId, count, 0);
        });
    }

    @Override
    public Applied merge(Load load, RowSource fileRows) throws WarehouseException, IOException {
        return step(() -> {
            RowSource rows = ConstantRows.of(load, fileRows);
            TableShape shape = TableShape.of(rows);
            boolean created = createIfMissing(shape);
            definition.fit(shape);
            long loadId = log.nextId();
            StagedRows staged = StagedRows.stage(session, table, load, loadId, rows);
            staged.merge(shape.types().keySet());
            indexIf(created, shape);
            return enter(load, loadId, staged.count(), 0);
        });
    }

    @Override
    public Applied update(Load load, RowSource fileRows) throws WarehouseException, IOException {
        return step(() -> {
            requireTable("update");
            RowSource rows = ConstantRows.of(load, fileRows);
            Set<String> present = tableRows.columnNames();
            TableShape shape =
                    TableShape.of(rows).only(name -> !TableShape.STAMP.contains(name) || present.contains(name));
            definition.fit(shape);
            long loadId = log.nextId();
            StagedRows staged = StagedRows.stage(session, table, load, loadId, rows);
            return enter(
                    load, loadId, staged.count(), staged.update(shape.types().keySet()));
        });
    }

    @Override
    public Applied delete(Load load, RowSource rows) throws WarehouseException, IOException {
        return step(() -> {
            requireTable("delete");
            TableShape shape = TableShape.of(rows);
            definition.fit(shape.only(shape.keys()::contains));
            long loadId = log.nextId();
            StagedRows staged = StagedRows.stage(session, table, load, loadId, rows);
            return enter(load, loadId, staged.count(), staged.delete());
        });
    }

    @Override
    public void forget(String path) throws WarehouseException {
        step(() -> {
            log.remove(LoadLog.ids(log.entries(table, path)));
            files.remove(path);
            return true;
        });
    }

    private boolean createIfMissing(TableShape shape) throws SQLException, WarehouseException {
        if (exists) {
            return false;
        }
        definition.create(shape, shape.keys());
        for (TableShape later : foreseen) {
            definition.follow(later);
        }
        // Any entries are those of a table that was dropped.
        files.clear();
        exists = true;
        return true;
    }

    private void indexIf(boolean created, TableShape shape) throws SQLException {
        if (created && !shape.keys().isEmpty()) {
            session.indexFirstRows(table, shape.keys());
        }
    }

    private void requireTable(String mode) throws WarehouseException {
        if (!exists) {
            throw new WarehouseException(
                    "The table %s does not exist, and the mode %s only changes a table that does. Create it, or mend its name in the feed."
                            .formatted(table.qualifiedName(), mode),
                    false);
        }
    }

    private Applied enter(Load load, long loadId, long rows, long missingKeys) throws SQLException {
        Applied file = new Applied(load.path(), load.sha256(), load.attemptId(), rows, missingKeys);
        log.add(loadId, load, table, rows, clock.instant());
        files.put(loadId, file);
        return file;
    }

    private <T, E extends Exception> T step(Step<T, E> step) throws WarehouseException, E {
        requireNoFailure();
        inStep = true;
        try {
            T result = step.run();
            inStep = false;
            return result;
        } catch (SQLException e) {
            throw backend.explain(e);
        }
    }

    private void requireNoFailure() {
        if (inStep) {
            throw new IllegalStateException("A change cannot go on after one of its steps has failed");
        }
    }

    @FunctionalInterface
    private interface Step<T, E extends Exception> {
        T run() throws SQLException, WarehouseException, E;
    }
}
