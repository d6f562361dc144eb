package io.batchgate.loader.postgresql;

import io.batchgate.loader.spi.QuerySink;
import io.batchgate.loader.sql.JobConnection;
import io.batchgate.loader.sql.Sql;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;

/** A script or extract on PostgreSQL. */
record PostgresJobConnection(Connection connection) implements JobConnection {

    @Override
    public void begin() throws SQLException {
        // The script was split by this rule.
        Sql.execute(connection, "set standard_conforming_strings = on");
    }

    @Override
    public void commit() throws SQLException {
        connection.commit();
    }

    @Override
    public void stream(String query, QuerySink sink) throws SQLException, IOException {
        // A cursor is otherwise planned for its first rows.
        Sql.execute(connection, "set local cursor_tuple_fraction = 1");
        PostgresQuery.run(connection, query, sink);
        connection.rollback();
    }

    @Override
    public void close() {
        Sql.discard(connection);
    }
}
