package io.batchgate.gateway.ledger;

import io.batchgate.naming.Parts;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The table of steps. Whatever makes a step due also wakes its lane, in the same transaction. */
public final class Steps {
    /** A file's steps never overlap, so an old version's cannot overtake a new one's. */
    private static final String READY = """
            lane = ? and due_at is not null and due_at <= ?
            and not exists (select 1 from step other where other.file_id = step.file_id and other.state = 'RUNNING')
            order by business_date desc, id limit 1""";

    private final JdbcClient sql;
    private final TaskQueue tasks;
    private final Clock clock;

    Steps(JdbcClient sql, TaskQueue tasks, Clock clock) {
        this.sql = sql;
        this.tasks = tasks;
        this.clock = clock;
    }

    public void add(TrackedFile file, long versionId, Step.Plan plan) {
        sql.sql("""
                        insert into step (file_id, version_id, kind, name, lane, business_date, attempt_id, state)
                        values (?, ?, ?, ?, ?, ?, ?, 'PENDING')""")
                .params(file.id(), versionId, plan.kind().name(), plan.name(), plan.lane())
                .params(Parts.format(file.path().folder().date()), plan.attemptId())
                .update();
    }

    public Step get(long id) {
        return where("id = ?", id).get(0);
    }

    /** The steps of all of a file's versions, in order. */
    public List<Step> of(long fileId) {
        return where("file_id = ? order by id", fileId);
    }

    /** The step that a worker of this lane would take next: newer business dates go first. */
    public Optional<Step> nextReady(String lane) {
        return where(READY, lane, clock.millis()).stream().findFirst();
    }

    public List<Step> heldBy(String worker) {
        return where("worker = ?", worker);
    }

    /** The attempt ids of the steps that are due or running. */
    public Set<String> attemptsUnderWay() {
        return sql.sql(
                        "select attempt_id from step where due_at is not null union all select attempt_id from step where worker is not null")
                .query((row, number) -> row.getString(1))
                .set();
    }

    public void makeDue(Step step) {
        setDue(step, clock.instant());
        tasks.add(TaskQueue.Kind.LANE, step.lane());
    }

    public void start(long id, String worker) {
        sql.sql("update step set state = 'RUNNING', due_at = null, worker = ? where id = ?")
                .params(worker, id)
                .update();
    }

    public void retry(Step step, String message, Duration delay) {
        sql.sql("update step set state = 'RETRYING', message = ?, failures = failures + 1, worker = null where id = ?")
                .params(message, step.id())
                .update();
        Instant due = clock.instant().plus(delay);
        setDue(step, due);
        tasks.add(TaskQueue.Kind.LANE, step.lane(), due);
    }

    /** Leaves a step in a state from which it does not go on by itself. */
    public void end(long id, Step.State state, @Nullable String message, @Nullable Long rows) {
        sql.sql("update step set state = ?, message = ?, row_count = ?, due_at = null, worker = null where id = ?")
                .param(state.name())
                .param(message)
                .param(rows)
                .param(id)
                .update();
    }

    public void addAttempt(long stepId, Step.Attempt attempt) {
        sql.sql("insert into attempt (step_id, started_at, ended_at, exit_code, output) values (?, ?, ?, ?, ?)")
                .params(
                        stepId,
                        attempt.started().toEpochMilli(),
                        attempt.ended().toEpochMilli())
                .param(attempt.exitCode())
                .param(attempt.output())
                .update();
    }

    public List<Step.Attempt> attempts(long stepId) {
        return sql.sql("select * from attempt where step_id = ? order by id")
                .param(stepId)
                .query((row, number) -> {
                    Long exitCode = Columns.number(row, "exit_code");
                    return new Step.Attempt(
                            Columns.instant(row, "started_at"),
                            Columns.instant(row, "ended_at"),
                            exitCode == null ? null : exitCode.intValue(),
                            row.getString("output"));
                })
                .list();
    }

    private void setDue(Step step, Instant due) {
        sql.sql("update step set due_at = ? where id = ?")
                .params(due.toEpochMilli(), step.id())
                .update();
    }

    private List<Step> where(String condition, Object... values) {
        return sql.sql("select * from step where " + condition)
                .params(values)
                .query((row, number) -> new Step(
                        row.getLong("id"),
                        row.getLong("file_id"),
                        row.getLong("version_id"),
                        Step.Kind.valueOf(row.getString("kind")),
                        row.getString("name"),
                        row.getString("lane"),
                        row.getString("attempt_id"),
                        Step.State.valueOf(row.getString("state")),
                        row.getString("message"),
                        Columns.number(row, "row_count"),
                        row.getInt("failures"),
                        row.getString("worker")))
                .list();
    }
}
