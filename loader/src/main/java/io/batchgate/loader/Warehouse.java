package io.batchgate.loader;

import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;

/** A database that files are loaded into. It is safe for several threads, and connects only while there is work. */
public interface Warehouse extends AutoCloseable {
    /** Takes a database whose URL has been through {@link Database#resolveUrl}. It does not connect. */
    static Warehouse of(Database database) {
        return of(database, Clock.systemUTC(), Duration.ofSeconds(10));
    }

    /**
     * Like {@link #of(Database)}.
     *
     * @param clock gives {@code loaded_at}
     * @param lockWait how long a load waits for a lock before it gives up, as a passing failure
     */
    static Warehouse of(Database database, Clock clock, Duration lockWait) {
        Backend backend = database.url().startsWith(Database.DUCKDB)
                ? new DuckDbBackend(database, lockWait)
                : new PostgresBackend(database, lockWait);
        return new SqlWarehouse(backend, clock);
    }

    /**
     * Puts a file's rows in the place of all earlier loads of its table and path, and writes to {@code etl_load_log},
     * in one transaction. After any failure the same call can be made again: it loads nothing if it has committed.
     *
     * @param stillWanted asked once the load holds its lock, so that an old version never overtakes a new one
     * @return how many rows were loaded, now or before; empty if the load was no longer wanted
     * @throws IOException if the rows could not be read
     */
    OptionalLong append(Load load, RowSource rows, BooleanSupplier stillWanted) throws WarehouseException, IOException;

    /** Runs a query that can change nothing, after waiting at most {@code patience} for a file that a load holds. */
    void query(String sql, Duration patience, QuerySink sink) throws WarehouseException, IOException;

    @Override
    void close();
}
