package io.batchgate.weeks.play;

import io.batchgate.gateway.config.Home;
import io.batchgate.weeks.model.Observation;
import io.batchgate.weeks.model.StepState;
import io.batchgate.weeks.story.Row;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads a gateway's SQLite ledger. One query sees all work at one moment, which receipts read in turn would not. */
final class LedgerView implements AutoCloseable {
    private static final String CHECKS =
            "select 'a check' as what, state, '' as message from version where state = 'CHECKING'";
    private static final String WORK = CHECKS + """
             union all select path, state, step.message from step join file on file.id = file_id
              where state in ('RUNNING', 'RETRYING', 'PENDING') and is_current = 1
                and (state = 'RUNNING' or subject not in (select subject from pause))
             union all select path, state, step.message from step join file on file.id = file_id where state = 'RUNNING'
             union all select job || ' ' || business_date, state, message from job_run
              where state in ('RUNNING', 'RETRYING', 'PENDING')
             union all select 'a look at a job', 'PENDING', '' from scheduled_tasks where task_name = 'JOB'
            """;

    private final Connection connection;

    LedgerView(Home home) throws SQLException {
        connection =
                DriverManager.getConnection("jdbc:sqlite:" + home.data().resolve("ledger.db") + "?busy_timeout=30000");
    }

    List<Row> checks() throws SQLException {
        return JdbcSite.query(connection, CHECKS);
    }

    /** All that will go on without a person. */
    List<Row> work() throws SQLException {
        return JdbcSite.query(connection, WORK);
    }

    List<Row> jobRuns(String state) throws SQLException {
        return JdbcSite.query(
                connection, "select job, business_date, message from job_run where state = '" + state + "'");
    }

    Map<String, Observation.Step> steps() throws SQLException {
        Map<String, Observation.Step> steps = new HashMap<>();
        String sql =
                "select path, state, step.message from step join file on file.id = file_id where is_current = 1 order by step.id";
        for (Row row : JdbcSite.query(connection, sql)) {
            StepState state =
                    row.get("state").equals("RETRYING") ? StepState.PENDING : StepState.valueOf(row.get("state"));
            steps.put(row.get("path"), new Observation.Step(state, row.get("message")));
        }
        return steps;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
