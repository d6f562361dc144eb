package io.batchgate.loader.sql;

import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One run of a job's script, in one transaction. */
final class ScriptRun {
    private static final int ROWS_PER_FETCH = 1000;

    private final JobConnection database;
    private final SqlDialect dialect;
    private final Duration timeout;
    private final long start = System.nanoTime();

    private ScriptRun(JobConnection database, SqlDialect dialect, Duration timeout) {
        this.database = database;
        this.dialect = dialect;
        this.timeout = timeout;
    }

    static Message execute(SqlWarehouse warehouse, List<ScriptStatement> statements, Duration timeout)
            throws WarehouseException {
        try (JobConnection database = warehouse.connectForJob()) {
            return new ScriptRun(database, warehouse.dialect, timeout).runAll(statements);
        } catch (SQLException e) {
            throw warehouse.dialect.errors().ofJob(e);
        }
    }

    private Message runAll(List<ScriptStatement> statements) throws SQLException, WarehouseException {
        if (statements.isEmpty()) {
            throw new WarehouseException(Message.of("loader.script-empty"));
        }
        for (ScriptStatement statement : statements) {
            if (statement.controlsTransaction()) {
                throw new WarehouseException(
                        Message.of("loader.statement-controls-transaction", statement.number(), statement.line()));
            }
        }
        database.begin();
        List<Message> report = new ArrayList<>();
        for (ScriptStatement statement : statements) {
            report.add(run(statement));
        }
        try {
            database.commit();
        } catch (SQLException e) {
            throw new WarehouseException(
                    Message.of("loader.commit-unconfirmed", dialect.errors().ofJob(e)));
        }
        return Message.lines(report);
    }

    private Message run(ScriptStatement statement) throws WarehouseException {
        try (Statement running = database.connection().createStatement()) {
            checkTime(statement);
            running.setQueryTimeout((int) Math.min(Integer.MAX_VALUE, left().toSeconds() + 1));
            running.setFetchSize(ROWS_PER_FETCH);
            boolean hasRows = running.execute(statement.sql());
            long rows = hasRows ? drain(running, statement) : Math.max(0, running.getLargeUpdateCount());
            database.requireNoWarning();
            checkTime(statement);
            return Message.of(
                    hasRows ? "loader.statement-returned" : "loader.statement-changed",
                    statement.number(),
                    statement.line(),
                    rows);
        } catch (SQLException e) {
            // A frozen server outlasts the timeout too, but is worth another try.
            if (UnresponsiveException.reasonOf(e) == null) {
                checkTime(statement);
            }
            WarehouseException failure = dialect.errors().ofJob(e);
            throw new WarehouseException(
                    Message.of("loader.statement-failed", statement.number(), statement.line(), failure),
                    failure.isTransient());
        }
    }

    /** A query may call functions for their effect, so it has to reach its last row. */
    private long drain(Statement running, ScriptStatement statement) throws SQLException, WarehouseException {
        long count = 0;
        try (ResultSet rows = running.getResultSet()) {
            for (; rows.next(); count++) {
                checkTime(statement);
            }
        }
        return count;
    }

    private void checkTime(ScriptStatement statement) throws WarehouseException {
        if (left().isNegative()) {
            throw new WarehouseException(Message.of("loader.statement-timeout", statement.number(), statement.line()));
        }
    }

    private Duration left() {
        return timeout.minusNanos(System.nanoTime() - start);
    }
}
