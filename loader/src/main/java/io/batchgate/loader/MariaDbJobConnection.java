package io.batchgate.loader;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;

/** A script or extract on MariaDB or MySQL. */
final class MariaDbJobConnection implements JobConnection {
    private final Connection connection;
    private final MariaDbFailures failures;
    private final String transaction = Sql.literal(UUID.randomUUID().toString());

    MariaDbJobConnection(Connection connection, MariaDbFailures failures) {
        this.connection = connection;
        this.failures = failures;
    }

    @Override
    public Connection connection() {
        return connection;
    }

    @Override
    public Quoting quoting() {
        return new MariaDbQuoting();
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
    public void stream(String query, QuerySink sink) throws SQLException, IOException {
        MariaDbQuery.run(connection, query, sink);
        connection.rollback();
    }

    /** The server drops the ORDER BY of a derived table that has no LIMIT. */
    @Override
    public String keepingOrder(String query) {
        return query.matches("(?is).*\\b(?:limit\\s+[\\d\\s,]+(?:offset\\s+\\d+)?|rows?\\s+only)")
                ? query
                : query + " limit 18446744073709551615";
    }

    @Override
    public WarehouseException explain(SQLException failure) {
        return failures.ofLoad(failure);
    }

    @Override
    public void close() {
        Sql.discard(connection);
    }
}
