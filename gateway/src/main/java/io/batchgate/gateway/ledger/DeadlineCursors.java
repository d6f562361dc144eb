package io.batchgate.gateway.ledger;

import io.batchgate.naming.Parts;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Since when each feed and job has been there, and how far its deadlines have been looked at. */
public final class DeadlineCursors {
    private final JdbcClient sql;

    public record Cursor(LocalDate added, @Nullable LocalDate checkedTo) {}

    DeadlineCursors(JdbcClient sql) {
        this.sql = sql;
    }

    public Map<Subject, Cursor> all() {
        Map<Subject, Cursor> all = new HashMap<>();
        Map<String, LocalDate> dates = new HashMap<>();
        sql.sql("select subject, added_on, checked_to from deadline_cursor").query(row -> {
            String checked = row.getString(3);
            all.put(
                    new Subject(row.getString(1)),
                    new Cursor(
                            dates.computeIfAbsent(row.getString(2), Columns::date),
                            checked == null ? null : dates.computeIfAbsent(checked, Columns::date)));
        });
        return all;
    }

    /** One that was there before keeps its day. */
    public void add(Subject subject, LocalDate today) {
        sql.sql("insert into deadline_cursor (subject, added_on) values (?, ?) on conflict do nothing")
                .params(subject.key(), Parts.format(today))
                .update();
    }

    public void setCheckedTo(Subject subject, LocalDate date) {
        sql.sql("update deadline_cursor set checked_to = ? where subject = ?")
                .params(Parts.format(date), subject.key())
                .update();
    }
}
