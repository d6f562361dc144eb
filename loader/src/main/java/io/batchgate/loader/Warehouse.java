package io.batchgate.loader;

import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A database that files are loaded into. It is safe for several threads, and connects only while there is work. */
public interface Warehouse extends AutoCloseable {
    /** Takes a database whose URL has been through {@link Database#resolveUrl}. It does not connect. */
    static Warehouse of(Database database) {
        return ownedBy(null, database);
    }

    /** For one of several gateways, whose locks must not outlast a freeze. {@code owner} is its name for {@link #evict}. */
    static Warehouse ownedBy(@Nullable String owner, Database database) {
        return of(database, Clock.systemUTC(), Duration.ofSeconds(10), owner);
    }

    /**
     * Like {@link #of(Database)}.
     *
     * @param clock gives {@code loaded_at}
     * @param lockWait how long a load waits for a lock before it gives up, as a passing failure
     */
    static Warehouse of(Database database, Clock clock, Duration lockWait) {
        return of(database, clock, lockWait, null);
    }

    private static Warehouse of(Database database, Clock clock, Duration lockWait, @Nullable String owner) {
        Backend backend = database.isEmbedded()
                ? new DuckDbBackend(database, lockWait)
                : database.url().startsWith(Database.MARIADB)
                        ? new MariaDbBackend(database, lockWait, owner != null)
                        : new PostgresBackend(database, lockWait, owner);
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

    /** Takes the rows of all appended loads of a path out of a table and the log, if {@code stillWanted} under the lock. */
    void remove(TableName table, String path, BooleanSupplier stillWanted) throws WarehouseException;

    /** Does work on a table in one transaction. After any failure it can be asked for again, and sees what committed. */
    <T> T change(TableName table, TableChange.Work<T> work) throws WarehouseException, IOException;

    /**
     * Runs a script's statements in one transaction, with {@code :date} bound as a date. A failure is passing only if
     * nothing has committed.
     *
     * @return a line for each statement, with the rows that it changed
     */
    String execute(String script, LocalDate date, Duration timeout) throws WarehouseException;

    /** Streams rows from one snapshot, in constant memory, with values as {@link QuerySink} describes them. */
    void extract(Selection selection, QuerySink sink) throws WarehouseException, IOException;

    /** Runs a query that can change nothing, after waiting at most {@code patience} for a file that a load holds. */
    void query(String sql, Duration patience, QuerySink sink) throws WarehouseException, IOException;

    /** Ends the sessions of an owner that has fallen silent. What it has not committed is undone, and its locks are free. */
    void evict(String owner) throws WarehouseException;

    @Override
    void close();
}
