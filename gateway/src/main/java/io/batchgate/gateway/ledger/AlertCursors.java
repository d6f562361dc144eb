package io.batchgate.gateway.ledger;

import static java.util.Objects.requireNonNull;

import io.batchgate.message.Message;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** How far each webhook and mail recipient has got in the table of alerts. */
public final class AlertCursors {
    private final JdbcClient sql;
    private final Clock clock;

    /**
     * One webhook or recipient.
     *
     * @param id begins with its kind and a space, and holds no secret
     * @param deliveredTo the id of the last alert that it got, or had no use for
     */
    public record Route(
            String id,
            Message name,
            long deliveredTo,
            int failures,
            Instant retry,
            @Nullable Message fault) {}

    AlertCursors(JdbcClient sql, Clock clock) {
        this.sql = sql;
        this.clock = clock;
    }

    /**
     * Takes the routes in force, with their names by id. A new route starts with the next alert. If it replaces a route
     * of its kind, it starts where that stopped, so fixing a wrong address loses no alert.
     */
    public void set(Map<String, Message> names) {
        List<Route> gone = where("true").stream()
                .filter(route -> !names.containsKey(route.id()))
                .toList();
        long newest = sql.sql("select coalesce(max(id), 0) from alert")
                .query(Long.class)
                .single();
        names.forEach((id, name) -> sql.sql(
                        "insert into route (id, name, delivered_to) values (?, ?, ?) on conflict (id) do update set name = excluded.name, retry_at = 0")
                .param(id)
                .param(MessageColumn.encode(name))
                .param(gone.stream()
                        .filter(route -> route.id().startsWith(id.substring(0, id.indexOf(' '))))
                        .mapToLong(Route::deliveredTo)
                        .min()
                        .orElse(newest))
                .update());
        gone.forEach(route ->
                sql.sql("delete from route where id = ?").param(route.id()).update());
    }

    /** Empty while it backs off. */
    public Optional<Route> ready(String id) {
        return where("id = ? and retry_at <= ?", id, clock.millis()).stream().findFirst();
    }

    public List<Route> failing() {
        return where("fault is not null order by name");
    }

    public void advance(String id, long deliveredTo) {
        sql.sql("update route set delivered_to = ?, failures = 0, fault = null where id = ? and delivered_to < ?")
                .params(deliveredTo, id, deliveredTo)
                .update();
    }

    public void fail(String id, Message fault) {
        where("id = ?", id)
                .forEach(route -> sql.sql(
                                "update route set failures = failures + 1, retry_at = ?, fault = ? where id = ?")
                        .params(
                                clock.instant()
                                        .plus(BackOff.after(route.failures()))
                                        .toEpochMilli(),
                                requireNonNull(MessageColumn.encode(fault)),
                                id)
                        .update());
    }

    private List<Route> where(String condition, Object... values) {
        return sql.sql("select * from route where " + condition)
                .params(values)
                .query((row, number) -> new Route(
                        row.getString("id"),
                        MessageColumn.read(row, "name"),
                        row.getLong("delivered_to"),
                        row.getInt("failures"),
                        Columns.instant(row, "retry_at"),
                        MessageColumn.optional(row, "fault")))
                .list();
    }
}
