package io.batchgate.loader;

import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;

/** A warehouse on any back end. */
final class SqlWarehouse implements Warehouse {
    private final Backend backend;
    private final TableWriter writer;

    SqlWarehouse(Backend backend, Clock clock) {
        this.backend = backend;
        this.writer = new TableWriter(backend, clock);
    }

    @Override
    public OptionalLong append(Load load, RowSource rows, BooleanSupplier stillWanted)
            throws WarehouseException, IOException {
        return writer.append(load, rows, stillWanted);
    }

    @Override
    public void remove(TableName table, String path, BooleanSupplier stillWanted) throws WarehouseException {
        writer.remove(table, path, stillWanted);
    }

    @Override
    public <T> T change(TableName table, TableChange.Work<T> work) throws WarehouseException, IOException {
        return writer.change(table, work);
    }

    @Override
    public String execute(String script, LocalDate date, Duration timeout) throws WarehouseException {
        JobConnection database = backend.connectForJob();
        try (database) {
            return new ScriptRun(database, timeout).execute(script, date);
        } catch (SQLException e) {
            throw database.explain(e);
        }
    }

    @Override
    public void extract(Selection selection, QuerySink sink) throws WarehouseException, IOException {
        JobConnection database = backend.connectForJob();
        try (database) {
            Extraction.run(database, selection, sink);
        } catch (SQLException e) {
            throw database.explain(e);
        }
    }

    @Override
    public void query(String sql, Duration patience, QuerySink sink) throws WarehouseException, IOException {
        backend.query(sql, patience, sink);
    }

    @Override
    public void evict(String owner) throws WarehouseException {
        backend.evict(owner);
    }

    @Override
    public void close() {
        backend.close();
    }
}
