package io.batchgate.lake.hive;

import com.google.common.base.Stopwatch;
import io.batchgate.loader.spi.ScriptRunner;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.loader.sql.ScriptStatement;
import io.batchgate.message.Message;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The scripts of Hive and Spark. Each statement takes effect by itself, so a failure is transient only until the first one
 * that may write has begun.
 *
 * @param assertions runs those as on any database
 */
record HiveScripts(HiveDialect dialect, ScriptRunner assertions) implements ScriptRunner {
    private static final Pattern SETS_SESSION = Pattern.compile("(?i)(?:set|reset|use)\\b");

    @Override
    public Message execute(String script, LocalDate periodStart, LocalDate date, Duration timeout)
            throws WarehouseException {
        List<ScriptStatement> statements =
                ScriptStatement.split(script, dialect, Map.of(":period_start", periodStart, ":date", date));
        if (statements.isEmpty()) {
            throw new WarehouseException(Message.of("loader.script-empty"));
        }
        List<Message> report = new ArrayList<>();
        try (HiveSession session = HiveSession.open(dialect.database())) {
            Stopwatch running = Stopwatch.createStarted();
            boolean mayHaveWritten = false;
            for (ScriptStatement statement : statements) {
                mayHaveWritten |= !HiveJobConnection.onlyReads(statement.sql())
                        && !SETS_SESSION.matcher(statement.sql()).lookingAt();
                try {
                    run(session, statement, timeout.minus(running.elapsed()));
                } catch (SQLException e) {
                    WarehouseException failure = e instanceof SQLTimeoutException
                                    || running.elapsed().compareTo(timeout) > 0
                            ? new WarehouseException(Message.of("loader.query-timeout"))
                            : dialect.errors().ofJob(e);
                    if (mayHaveWritten) {
                        throw failure.afterChanges(
                                Message.of("hive.script-half-run", statement.number(), statement.line(), failure));
                    }
                    throw new WarehouseException(
                            Message.of("hive.script-failed", statement.number(), statement.line(), failure),
                            failure.isTransient());
                }
                report.add(Message.of("hive.statement-done", statement.number(), statement.line()));
            }
        }
        return Message.lines(report);
    }

    @Override
    public FirstRows firstRows(String query, LocalDate periodStart, LocalDate date, int limit, Duration timeout)
            throws WarehouseException {
        return assertions.firstRows(query, periodStart, date, limit, timeout);
    }

    private static void run(HiveSession session, ScriptStatement statement, Duration left) throws SQLException {
        if (left.isNegative()) {
            throw new SQLTimeoutException();
        }
        try (Statement running = session.connection().createStatement()) {
            running.setQueryTimeout((int) Math.min(Integer.MAX_VALUE, left.toSeconds() + 1));
            if (running.execute(statement.sql())) {
                // Hive may evaluate a query, and so its ASSERT_TRUE, only as the rows are fetched.
                try (ResultSet rows = running.getResultSet()) {
                    Stopwatch fetching = Stopwatch.createStarted();
                    while (rows.next()) {
                        if (fetching.elapsed().compareTo(left) > 0) {
                            throw new SQLTimeoutException();
                        }
                    }
                }
            }
        }
    }
}
