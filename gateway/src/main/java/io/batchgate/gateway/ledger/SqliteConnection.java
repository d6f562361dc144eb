package io.batchgate.gateway.ledger;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;
import org.sqlite.SQLiteConfig;
import org.sqlite.core.CoreResultSet;
import org.sqlite.jdbc4.JDBC4Connection;
import org.sqlite.jdbc4.JDBC4PreparedStatement;

/**
 * A connection to SQLite for many short transactions. The driver keeps no prepared statements, and compiling one takes
 * longer than running it. The driver also follows each commit with an empty transaction. Here, the end of a transaction
 * turns auto-commit back on instead.
 */
final class SqliteConnection extends JDBC4Connection {
    /** The driver's own index of a result's columns. It would build that again for each execution. */
    private static final Field COLUMN_INDEX =
            requireNonNull(ReflectionUtils.findField(CoreResultSet.class, "columnNameToIndex"));

    static {
        ReflectionUtils.makeAccessible(COLUMN_INDEX);
    }

    private final Map<String, KeptStatement> kept = new HashMap<>();
    private final String begin;

    SqliteConnection(String location, SQLiteConfig config) throws SQLException {
        super("jdbc:sqlite:" + location, location, config.toProperties());
        this.begin = "begin " + config.getTransactionMode().getValue();
    }

    @Override
    public PreparedStatement prepareStatement(String sql) throws SQLException {
        checkOpen();
        KeptStatement statement = kept.get(sql);
        if (statement == null || statement.inUse) {
            return new KeptStatement(sql);
        }
        statement.inUse = true;
        return statement;
    }

    @Override
    public void setAutoCommit(boolean on) throws SQLException {
        if (on) {
            commit();
        } else if (getAutoCommit()) {
            // In auto-commit mode, the driver would commit right after this statement.
            getConnectionConfig().setAutoCommit(false);
            try {
                run(begin);
            } catch (SQLException e) {
                getConnectionConfig().setAutoCommit(true);
                throw e;
            }
        }
    }

    @Override
    public void commit() throws SQLException {
        if (getAutoCommit()) {
            return;
        }
        try {
            run("commit");
            getConnectionConfig().setAutoCommit(true);
        } catch (SQLException e) {
            // After some failures the transaction is still open, and the connection's next user must not get it.
            try {
                rollback();
            } catch (SQLException ended) {
                e.addSuppressed(ended);
            }
            throw e;
        }
    }

    @Override
    public void rollback() throws SQLException {
        if (getAutoCommit()) {
            return;
        }
        try {
            run("rollback");
        } finally {
            getConnectionConfig().setAutoCommit(true);
        }
    }

    private void run(String sql) throws SQLException {
        try (PreparedStatement statement = prepareStatement(sql)) {
            statement.execute();
        }
    }

    /** Closing keeps it for the next use, unless it has failed: the driver has then finalized it. */
    private final class KeptStatement extends JDBC4PreparedStatement {
        private final String @Nullable [] columnNames;
        private final Map<String, Integer> columnIndex = new HashMap<>();
        private boolean inUse = true;

        KeptStatement(String sql) throws SQLException {
            super(SqliteConnection.this, sql);
            this.columnNames = rs.colsMeta;
        }

        /** The driver would ask SQLite for every column's name at each execution. */
        @Override
        public ResultSet getResultSet() throws SQLException {
            rs.colsMeta = columnNames;
            ReflectionUtils.setField(COLUMN_INDEX, rs, columnIndex);
            return super.getResultSet();
        }

        @Override
        public void close() throws SQLException {
            if (inUse) {
                inUse = false;
                rs.close();
                if (pointer.isClosed()) {
                    kept.remove(sql, this);
                    super.close();
                } else if (!equals(kept.computeIfAbsent(sql, text -> this))) {
                    super.close();
                }
            }
        }
    }
}
