package io.batchgate.loader.sql;

import io.batchgate.loader.spi.QuerySink;
import io.batchgate.loader.spi.WarehouseException;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;

/** The source of connections to one database. It is safe for several threads. */
public interface Connector extends AutoCloseable {
    SqlDialect dialect();

    /** Gives a connection for one load, with its transaction begun. */
    LoadConnection connectForLoad() throws SQLException, WarehouseException;

    /** Gives a connection for one script or extract. */
    JobConnection connectForJob() throws WarehouseException;

    /** Runs a user's query on a connection that can change nothing. */
    void query(String sql, Duration lockWait, QuerySink sink) throws SQLException, WarehouseException, IOException;

    /** Is called only if the factory declares eviction. */
    default void evict(String owner) throws WarehouseException {
        throw new UnsupportedOperationException();
    }

    @Override
    void close();
}
