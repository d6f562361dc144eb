package io.batchgate.gateway.ledger;

import io.batchgate.message.Message;
import io.batchgate.naming.Parts;
import java.time.Clock;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import org.springframework.jdbc.core.simple.JdbcClient;

/** What operators have declared of a feed or job: that it is paused, or that a date will not come. */
public final class Overrides {
    private final JdbcClient sql;
    private final Clock clock;

    Overrides(JdbcClient sql, Clock clock) {
        this.sql = sql;
        this.clock = clock;
    }

    public boolean isPaused(Subject subject) {
        return sql.sql("select count(*) from pause where subject = ?")
                        .param(subject.key())
                        .query(Integer.class)
                        .single()
                > 0;
    }

    public Set<Subject> paused() {
        return sql.sql("select subject from pause")
                .query((row, number) -> new Subject(row.getString(1)))
                .set();
    }

    public void pause(Subject subject) {
        sql.sql("insert into pause (subject) values (?) on conflict do nothing")
                .param(subject.key())
                .update();
    }

    public void resume(Subject subject) {
        sql.sql("delete from pause where subject = ?").param(subject.key()).update();
    }

    public void skip(Subject subject, LocalDate date) {
        sql.sql("insert into skip (subject, business_date) values (?, ?) on conflict do nothing")
                .params(subject.key(), Parts.format(date))
                .update();
    }

    public void unskip(Subject subject, LocalDate date) {
        sql.sql("delete from skip where subject = ? and business_date = ?")
                .params(subject.key(), Parts.format(date))
                .update();
    }

    public boolean isSkipped(Subject subject, LocalDate date) {
        return sql.sql("select count(*) from skip where subject = ? and business_date = ?")
                        .params(subject.key(), Parts.format(date))
                        .query(Integer.class)
                        .single()
                > 0;
    }

    public Set<LocalDate> skipped(Subject subject) {
        return sql.sql("select business_date from skip where subject = ?")
                .param(subject.key())
                .query((row, number) -> Columns.date(row))
                .set();
    }

    public Set<Subject> skippedOn(LocalDate date) {
        return sql.sql("select subject from skip where business_date = ?")
                .param(Parts.format(date))
                .query((row, number) -> new Subject(row.getString(1)))
                .set();
    }

    /** Keeps who did what to a feed or job, and why. */
    public void record(Subject subject, Message message) {
        sql.sql("insert into operator_action (subject, at, message) values (?, ?, ?)")
                .params(subject.key(), clock.millis())
                .param(MessageColumn.encode(message))
                .update();
    }

    public List<History.Event> actions(Subject subject) {
        return sql.sql("select at, message from operator_action where subject = ? order by id")
                .param(subject.key())
                .query((row, number) ->
                        new History.Event(Columns.instant(row, "at"), MessageColumn.read(row, "message")))
                .list();
    }
}
