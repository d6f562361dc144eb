package io.batchgate.loader;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.StringJoiner;

/** Runs a job's script in one transaction. */
final class ScriptRun {
    private static final int ROWS_PER_FETCH = 1000;

    private final JobConnection database;
    private final Duration timeout;
    private final long start = System.nanoTime();

    ScriptRun(JobConnection database, Duration timeout) {
        this.database = database;
        this.timeout = timeout;
    }

    String execute(String script, LocalDate date) throws SQLException, WarehouseException {
        List<ScriptStatement> statements = ScriptStatement.split(script, database.quoting(), date);
        if (statements.isEmpty()) {
            throw new WarehouseException("The script has no statement.", false);
        }
        for (ScriptStatement statement : statements) {
            if (statement.controlsTransaction()) {
                throw new WarehouseException(
                        statement.place() + " begins or ends a transaction. Remove it: the script runs as one.", false);
            }
        }
        database.begin();
        StringJoiner report = new StringJoiner("\n");
        for (ScriptStatement statement : statements) {
            report.add(statement.place() + ": " + run(statement));
        }
        try {
            database.commit();
        } catch (SQLException e) {
            throw new WarehouseException(
                    "The commit was not confirmed, so look whether the script took effect before running it again. "
                            + database.explain(e).getMessage(),
                    false);
        }
        return report.toString();
    }

    private String run(ScriptStatement statement) throws WarehouseException {
        try (Statement running = database.connection().createStatement()) {
            checkTime(statement);
            running.setQueryTimeout((int) Math.min(Integer.MAX_VALUE, left().toSeconds() + 1));
            running.setFetchSize(ROWS_PER_FETCH);
            String outcome = running.execute(statement.sql())
                    ? rows(drain(running, statement)) + " returned"
                    : rows(Math.max(0, running.getLargeUpdateCount())) + " changed";
            checkTime(statement);
            return outcome;
        } catch (SQLException e) {
            checkTime(statement);
            WarehouseException failure = database.explain(e);
            throw new WarehouseException(
                    statement.place() + " failed, and the script was rolled back. " + failure.getMessage(),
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
            throw new WarehouseException(
                    statement.place() + " was cancelled at the timeout, and the script was rolled back.", false);
        }
    }

    private Duration left() {
        return timeout.minusNanos(System.nanoTime() - start);
    }

    private static String rows(long count) {
        return count + (count == 1 ? " row" : " rows");
    }
}
