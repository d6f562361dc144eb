package io.batchgate.gateway.ledger;

import io.batchgate.message.Message;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;

/** How far each webhook and mail recipient has got in the table of alerts. */
public record AlertCursors(LedgerSql sql) {
    private static final RowMapper<Route> ROW = RecordMapper.of(Route.class, "id, name, delivered_to, failures, fault");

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
            @Nullable Message fault) {}

    /**
     * Takes the routes in force, with their names by id. A new route starts with the next alert. If it replaces a route
     * of its kind, it starts where that stopped, so fixing a wrong address loses no alert.
     */
    public void set(Map<String, Message> names) {
        List<Route> gone = where("true").stream()
                .filter(route -> !names.containsKey(route.id()))
                .toList();
        long newest = sql.number("select coalesce(max(id), 0) from alert");
        names.forEach((id, name) -> sql.update(
                "insert into route (id, name, delivered_to) values (?, ?, ?) on conflict (id) do update set name = excluded.name, retry_at = 0",
                id,
                name,
                gone.stream()
                        .filter(route -> route.id().startsWith(id.substring(0, id.indexOf(' '))))
                        .mapToLong(Route::deliveredTo)
                        .min()
                        .orElse(newest)));
        gone.forEach(route -> sql.update("delete from route where id = ?", route.id()));
    }

    /** Empty while it backs off. */
    public Optional<Route> ready(String id) {
        return where("id = ? and retry_at <= ?", id, sql.now()).stream().findFirst();
    }

    public List<Route> failing() {
        return where("fault is not null order by name");
    }

    public void advance(String id, long deliveredTo) {
        String update =
                "update route set delivered_to = ?, failures = 0, fault = null where id = ? and delivered_to < ?";
        sql.update(update, deliveredTo, id, deliveredTo);
    }

    public void fail(String id, Message fault) {
        String update = "update route set failures = failures + 1, retry_at = ?, fault = ? where id = ?";
        for (Route route : where("id = ?", id)) {
            sql.update(update, sql.now().plus(BackOff.after(route.failures())), fault, id);
        }
    }

    private List<Route> where(String condition, Object... values) {
        return sql.list("select * from route where " + condition, ROW, values);
    }
}
