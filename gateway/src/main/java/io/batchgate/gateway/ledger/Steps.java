package io.batchgate.gateway.ledger;

import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.message.Message;
import io.batchgate.naming.Parts;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The table of steps. Whatever makes a step due also wakes its pool, in the same transaction. */
public final class Steps {
    /** A file's steps never overlap, so an old version's cannot overtake a new one's. */
    private static final String FREE = """
            not exists (select 1 from step other where other.worker is not null and (other.file_id + 0 = step.file_id or other.mutex = step.mutex))
            and not exists (select 1 from pause where pause.subject = step.subject)""";

    private static final String READY =
            "pool = ? and due_at is not null and due_at <= ? and " + FREE + " order by business_date desc, id limit 1";

    private final JdbcClient sql;
    private final TaskQueue tasks;
    private final Clock clock;

    Steps(JdbcClient sql, TaskQueue tasks, Clock clock) {
        this.sql = sql;
        this.tasks = tasks;
        this.clock = clock;
    }

    public void add(TrackedFile file, long versionId, Step.Plan plan, Step.Approval approval) {
        sql.sql("""
                        insert into step (file_id, version_id, kind, name, pool, subject, business_date, attempt_id, approval, mutex, state)
                        values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'PENDING')""")
                .params(
                        file.id(),
                        versionId,
                        plan.kind().name(),
                        plan.name(),
                        plan.pool(),
                        Subject.of(file.path().feed()).key())
                .params(Parts.format(file.path().folder().date()), plan.attemptId(), approval.name())
                .param(plan.mutex())
                .update();
        FileSummaries.touch(sql, clock, "?", file.id());
    }

    public void retireAll(long fileId) {
        sql.sql("update step set is_current = 0 where file_id = ?")
                .param(fileId)
                .update();
    }

    public void setApproval(long id, Step.Approval approval) {
        sql.sql("update step set approval = ? where id = ?")
                .params(approval.name(), id)
                .update();
    }

    /** Whether nothing that is running or paused keeps this step from starting. */
    public boolean isFree(Step step) {
        return !where("id = ? and " + FREE, step.id()).isEmpty();
    }

    /** The loads of a feed that wait for something other than a person's approval of a correction. */
    public List<Step> heldLoads(Subject feed) {
        return where("subject = ? and kind = 'LOAD' and state = 'HELD' and approval <> 'AWAITED'", feed.key());
    }

    /** Wakes the pools in which a feed has steps that are due. */
    public void wakeDue(Subject feed) {
        where("subject = ? and due_at is not null", feed.key()).stream()
                .map(Step::pool)
                .distinct()
                .forEach(pool -> tasks.add(TaskQueue.Kind.POOL, pool));
    }

    /** The pools in which a step has been due since before this time, with nothing in its way but a free worker. */
    public List<String> poolsWaitingSince(Instant time) {
        return sql.sql("select distinct pool from step where due_at is not null and due_at <= ? and " + FREE)
                .param(time.toEpochMilli())
                .query((row, number) -> row.getString(1))
                .list();
    }

    /** When any version of a file was last loaded. */
    public Optional<Instant> lastLoaded(long fileId) {
        return sql.sql(
                        "select ended_at from step where file_id = ? and kind = 'LOAD' and state = 'DONE' order by ended_at desc limit 1")
                .param(fileId)
                .query((row, number) -> Columns.instant(row, "ended_at"))
                .optional();
    }

    public boolean loadedSince(Subject feed, Instant time) {
        return !where(
                        "subject = ? and kind = 'LOAD' and state = 'DONE' and ended_at >= ? limit 1",
                        feed.key(),
                        time.toEpochMilli())
                .isEmpty();
    }

    /** Whether a file of a later business date is loaded for this target, or on its way in. */
    public boolean hasLoadedAfter(Subject feed, String target, LocalDate date) {
        return !where("""
                        subject = ? and business_date > ? and kind = 'LOAD' and state in ('DONE', 'RUNNING')
                        and exists (select 1 from file where file.id = step.file_id and target = ? and accepted_id is not null) limit 1""", feed.key(), Parts.format(date), target).isEmpty();
    }

    public Step get(long id) {
        return where("id = ?", id).get(0);
    }

    /** The steps of all of a file's versions, in order. */
    public List<Step> of(long fileId) {
        return where("file_id = ? order by id", fileId);
    }

    /** The step that a worker of this pool would take next: newer business dates go first. */
    public Optional<Step> nextReady(String pool) {
        return where(READY, pool, clock.millis()).stream().findFirst();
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
        tasks.add(TaskQueue.Kind.POOL, step.pool());
    }

    public void start(long id, String worker) {
        sql.sql("update step set state = 'RUNNING', due_at = null, worker = ? where id = ?")
                .params(worker, id)
                .update();
    }

    public void retry(Step step, Message message, Duration delay) {
        sql.sql("update step set state = 'RETRYING', message = ?, failures = failures + 1, worker = null where id = ?")
                .param(MessageColumn.encode(message))
                .params(step.id())
                .update();
        FileSummaries.touch(sql, clock, "?", step.fileId());
        Instant due = clock.instant().plus(delay);
        setDue(step, due);
        tasks.add(TaskQueue.Kind.POOL, step.pool(), due);
    }

    /** Leaves a step in a state from which it does not go on by itself. */
    public void end(long id, Step.State state, @Nullable Message message, @Nullable Long rows) {
        sql.sql(
                        "update step set state = ?, message = ?, row_count = ?, ended_at = ?, due_at = null, worker = null where id = ?")
                .param(state.name())
                .param(MessageColumn.encode(message))
                .param(rows)
                .params(clock.millis(), id)
                .update();
        FileSummaries.touch(sql, clock, "(select file_id from step where id = ?)", id);
    }

    public void addAttempt(long stepId, Step.Attempt attempt) {
        sql.sql("insert into attempt (step_id, started_at, ended_at, exit_code, output) values (?, ?, ?, ?, ?)")
                .params(
                        stepId,
                        attempt.started().toEpochMilli(),
                        attempt.ended().toEpochMilli())
                .param(attempt.exitCode())
                .param(MessageColumn.encode(attempt.output()))
                .update();
    }

    public List<Step.Attempt> attempts(long stepId) {
        return sql.sql("select * from attempt where step_id = ? order by id")
                .param(stepId)
                .query((row, number) -> Columns.attempt(row))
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
                        row.getString("pool"),
                        row.getString("attempt_id"),
                        row.getInt("is_current") == 1,
                        Step.State.valueOf(row.getString("state")),
                        Step.Approval.valueOf(row.getString("approval")),
                        MessageColumn.optional(row, "message"),
                        Columns.number(row, "row_count"),
                        row.getInt("failures"),
                        row.getString("worker")))
                .list();
    }
}
