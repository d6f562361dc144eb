package io.batchgate.loader.postgresql;

import io.batchgate.loader.spi.QuerySink;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.loader.sql.JobConnection;
import io.batchgate.loader.sql.ResultColumn;
import io.batchgate.loader.sql.Sql;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** A script, extract or query on PostgreSQL. */
record PostgresJobConnection(PostgresSession session) implements JobConnection {
    private static final int ROWS_PER_FETCH = 1000;

    /**
     * The query travels as a value, so the driver cannot split it, and the server opens a cursor only for a single
     * statement that returns rows. That shuts out COMMIT and COPY TO, which a read-only transaction allows.
     */
    private static final String OPEN_CURSOR = """
            set transaction read only;
            select set_config('batchgate.query', ?, true);
            do $$
            declare result refcursor := 'result';
            begin open result no scroll for execute current_setting('batchgate.query'); end
            $$""";

    @Override
    public Connection connection() {
        return session.jdbc;
    }

    @Override
    public void begin() throws SQLException {
        // The script was split by this rule.
        Sql.execute(connection(), "set standard_conforming_strings = on");
    }

    @Override
    public void commit() throws SQLException {
        if (session.isPooled()) {
            // A commit that fails would give the session back to the pool.
            Sql.execute(connection(), "set constraints all immediate");
        }
        session.chain("commit");
    }

    @Override
    public void rollback() throws SQLException {
        session.chain("rollback");
    }

    @Override
    public void stream(String query, QuerySink sink) throws SQLException, WarehouseException, IOException {
        // A cursor is otherwise planned for its first rows.
        Sql.execute(connection(), "set local cursor_tuple_fraction = 1");
        JobConnection.super.stream(query, sink);
    }

    @Override
    public void sample(String query, int limit, int seconds, QuerySink sink)
            throws SQLException, WarehouseException, IOException {
        Sql.execute(connection(), "set local statement_timeout = " + seconds * 1000);
        stream(query, sink);
    }

    /** Runs in a read-only transaction that is never committed. */
    @Override
    public void query(String sql, QuerySink sink) throws SQLException, IOException {
        Sql.execute(connection(), OPEN_CURSOR, sql);
        try (Statement statement = connection().createStatement()) {
            List<ResultColumn> columns = null;
            long fetched;
            do {
                try (ResultSet rows = statement.executeQuery("fetch " + ROWS_PER_FETCH + " from result")) {
                    if (columns == null) {
                        columns = ResultColumn.of(rows.getMetaData());
                        ResultColumn.announce(columns, sink);
                    }
                    fetched = ResultColumn.send(rows, columns, sink);
                }
            } while (fetched == ROWS_PER_FETCH);
        }
    }
}
