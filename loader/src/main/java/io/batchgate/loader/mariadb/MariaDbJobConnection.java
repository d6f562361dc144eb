package io.batchgate.loader.mariadb;

import io.batchgate.loader.spi.QuerySink;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.loader.sql.JobConnection;
import io.batchgate.loader.sql.Sql;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;

/** A script or extract on MariaDB or MySQL. */
final class MariaDbJobConnection implements JobConnection {
    private final Connection connection;

    private final String transaction = Sql.literal(UUID.randomUUID().toString());

    MariaDbJobConnection(Connection connection) {
        this.connection = connection;
    }

    @Override
    public Connection connection() {
        return connection;
    }

    /** In an XA transaction the server refuses whatever would commit half a script, inside a procedure too. */
    @Override
    public void begin() throws SQLException {
        Sql.execute(connection, MariaDbQuoting.SQL_MODE);
        Sql.execute(connection, "xa start " + transaction);
    }

    @Override
    public void commit() throws SQLException {
        Sql.execute(connection, "xa end " + transaction);
        Sql.execute(connection, "xa commit " + transaction + " one phase");
    }

    @Override
    public void stream(String query, QuerySink sink) throws SQLException, WarehouseException, IOException {
        MariaDbQuery.run(connection, query, sink);
        connection.rollback();
    }

    @Override
    public void close() {
        Sql.discard(connection);
    }
}
