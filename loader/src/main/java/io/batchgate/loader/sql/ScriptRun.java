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
    private final JobDialect dialect;
    private final Duration timeout;
    private final long start = System.nanoTime();

    /** The number of the last statement that has committed, or may have. It is 0 if there is none. */
    private int committed;

    private ScriptRun(JobConnection database, JobDialect dialect, Duration timeout) {
        this.database = database;
        this.dialect = dialect;
        this.timeout = timeout;
    }

    static Message execute(SqlWarehouse<?> warehouse, List<ScriptStatement> statements, Duration timeout)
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
        requireOneTransaction(statements);
        database.begin();
        List<Message> report = new ArrayList<>();
        for (ScriptStatement statement : statements) {
            ScriptStatement.Effect effect = database.effectOf(statement);
            committed = effect == ScriptStatement.Effect.MAY_COMMIT ? statement.number() : committed;
            report.add(run(statement));
            if (effect == ScriptStatement.Effect.COMMITS) {
                commit();
                committed = statement.number();
            }
        }
        commit();
        return Message.lines(report);
    }

    /** A statement that commits may only come before the script's changes, which then commit together. */
    private void requireOneTransaction(List<ScriptStatement> statements) throws SQLException, WarehouseException {
        boolean changed = false;
        for (ScriptStatement statement : statements) {
            ScriptStatement.Effect effect = database.effectOf(statement);
            if (effect == ScriptStatement.Effect.CONTROLS) {
                throw new WarehouseException(
                        Message.of("loader.statement-controls-transaction", statement.number(), statement.line()));
            }
            if (effect == ScriptStatement.Effect.COMMITS && changed) {
                throw new WarehouseException(
                        Message.of("loader.statement-commits", statement.number(), statement.line()));
            }
            changed |= effect == ScriptStatement.Effect.UNDOABLE;
        }
    }

    private void commit() throws WarehouseException {
        try {
            database.commit();
        } catch (SQLException e) {
            WarehouseException failure = dialect.errors().ofJob(e);
            throw failure.afterChanges(Message.of("loader.commit-unconfirmed", failure));
        }
    }

    private WarehouseException failedAfterCommit(ScriptStatement statement, WarehouseException reason) {
        return reason.afterChanges(Message.of(
                "loader.statement-failed-after-commit", statement.number(), statement.line(), committed, reason));
    }

    private Message run(ScriptStatement statement) throws WarehouseException {
        try (Statement running = database.connection().createStatement()) {
            checkTime(statement);
            running.setQueryTimeout((int) Math.min(Integer.MAX_VALUE, left().toSeconds() + 1));
            running.setFetchSize(ROWS_PER_FETCH);
            boolean hasRows = running.execute(statement.sql());
            long rows = hasRows ? drain(running, statement) : Math.max(0, running.getLargeUpdateCount());
            long further = database.finish(running);
            rows += hasRows ? 0 : further;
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
            if (committed > 0) {
                throw failedAfterCommit(statement, failure);
            }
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
            throw committed > 0
                    ? failedAfterCommit(statement, new WarehouseException(Message.of("loader.query-timeout")))
                    : new WarehouseException(
                            Message.of("loader.statement-timeout", statement.number(), statement.line()));
        }
    }

    private Duration left() {
        return timeout.minusNanos(System.nanoTime() - start);
    }
}
