package io.batchgate.loader;

import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;

/** A warehouse on any back end. */
final class SqlWarehouse implements Warehouse {
    private final Backend backend;
    private final Clock clock;

    SqlWarehouse(Backend backend, Clock clock) {
        this.backend = backend;
        this.clock = clock;
    }

    @Override
    public OptionalLong append(Load load, RowSource rows, BooleanSupplier stillWanted)
            throws WarehouseException, IOException {
        try (Session session = backend.open()) {
            return LoadTransaction.prepare(session, load, clock).append(rows, stillWanted);
        } catch (SQLException e) {
            throw backend.explain(e);
        }
    }

    @Override
    public void query(String sql, Duration patience, QuerySink sink) throws WarehouseException, IOException {
        backend.query(sql, patience, sink);
    }

    @Override
    public void close() {
        backend.close();
    }
}
