package io.batchgate.weeks.play;

import io.batchgate.gateway.config.Home;
import io.batchgate.weeks.model.StepState;
import io.batchgate.weeks.model.TableState;
import io.batchgate.weeks.story.Row;
import io.batchgate.weeks.story.TableId;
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
    private static final String BLOCKED = """
            (step.state = 'PENDING' and exists (select 1 from step other where other.file_id = step.file_id
              and other.is_current = 1 and other.id < step.id and other.state in ('HELD', 'FAILED')))""";
    private static final String WORK = CHECKS + """
             union all select path, state, step.message from step join file on file.id = file_id
              where state in ('RUNNING', 'RETRYING', 'PENDING') and is_current = 1
                and (state = 'RUNNING' or (subject not in (select subject from pause) and not %s))
             union all select path, state, step.message from step join file on file.id = file_id where state = 'RUNNING'
             union all select job || ' ' || business_date, state, message from job_run
              where state in ('RUNNING', 'RETRYING', 'PENDING')
             union all select 'a look at a job', 'PENDING', '' from scheduled_tasks where task_name = 'JOB'
            """.formatted(BLOCKED);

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

    /** A step has the name that its table had then, and a rename only adds to that. */
    Map<String, TableState.Step> steps(TableId table) throws SQLException {
        Map<String, TableState.Step> steps = new HashMap<>();
        String sql = """
                select path, case when %s then 'BLOCKED' when state = 'RETRYING' then 'PENDING' else state end as state, step.message
                from step join file on file.id = file_id where is_current = 1 and name like '%%%s%%' order by step.id
                """.formatted(BLOCKED, Table.firstName(table));
        for (Row row : JdbcSite.query(connection, sql)) {
            steps.put(row.get("path"), new TableState.Step(StepState.valueOf(row.get("state")), row.get("message")));
        }
        return steps;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
