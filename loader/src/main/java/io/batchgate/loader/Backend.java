package io.batchgate.loader;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;

/** What differs between kinds of database, outside a load's transaction. It is safe for several threads. */
interface Backend extends AutoCloseable {
    /** Gives a connection for one load, with its transaction begun. */
    Session open() throws SQLException, WarehouseException;

    /** Words a load's failure without the driver's message, which may hold a field's value or a password. */
    WarehouseException explain(SQLException failure);

    /** Gives a connection for one script or extract. */
    JobConnection connectForJob() throws WarehouseException;

    void query(String sql, Duration patience, QuerySink sink) throws WarehouseException, IOException;

    /** Does nothing where the server itself ends a silent session. */
    default void evict(String owner) throws WarehouseException {}

    @Override
    void close();
}
