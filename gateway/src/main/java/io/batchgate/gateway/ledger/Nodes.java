package io.batchgate.gateway.ledger;

import io.batchgate.gateway.ledger.model.Node;
import io.batchgate.gateway.ledger.model.Transfer;
import io.batchgate.message.Message;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The gateways that are running, what they are moving, and the reloads that have been asked of them. */
public final class Nodes {
    public static final Duration HEARTBEAT = Duration.ofSeconds(3);
    private static final Duration SILENCE_UNTIL_DEAD = HEARTBEAT.multipliedBy(5);

    private final JdbcClient sql;
    private final Clock clock;

    /** Has why the last one that was done failed, if it did. */
    public record Reloads(long done, @Nullable Message fault) {}

    Nodes(JdbcClient sql, Clock clock) {
        this.sql = sql;
        this.clock = clock;
    }

    /** Says that a gateway is alive. */
    public void beat(Node node) {
        sql.sql("insert into node (id, host, started_at, seen_at) values (?, ?, ?, ?)"
                        + " on conflict (id) do update set seen_at = excluded.seen_at")
                .params(node.id(), node.host(), node.started().toEpochMilli(), clock.millis())
                .update();
    }

    /** Says whether it was there, which one that has stopped is not. */
    public boolean remove(String id) {
        return sql.sql("delete from node where id = ?").param(id).update() > 0;
    }

    public void removeAll() {
        sql.sql("delete from node").update();
    }

    /** The ids of the gateways that have fallen silent without a stop. */
    public List<String> silent() {
        return sql.sql("select id from node where seen_at <= ?")
                .param(deadBefore())
                .query((row, number) -> row.getString(1))
                .list();
    }

    public List<Node> alive() {
        return sql.sql("select * from node where seen_at > ? order by started_at")
                .param(deadBefore())
                .query((row, number) -> new Node(
                        row.getString("id"),
                        row.getString("host"),
                        Columns.instant(row, "started_at"),
                        Columns.instant(row, "seen_at")))
                .list();
    }

    /** Returns the number of this request. */
    public long askReload() {
        return sql.sql("insert into reload (at) values (?) returning id")
                .param(clock.millis())
                .query(Long.class)
                .single();
    }

    /** The number of the last request. A gateway that was frozen meanwhile finds it too. */
    public long lastReload() {
        return sql.sql("select coalesce(max(id), 0) from reload")
                .query(Long.class)
                .single();
    }

    /** Empty for a gateway that is gone. */
    public Optional<Reloads> reloads(String id) {
        return sql.sql("select * from node where id = ? and seen_at > ?")
                .params(id, deadBefore())
                .query((row, number) ->
                        new Reloads(row.getLong("reloads_done"), MessageColumn.optional(row, "reload_fault")))
                .optional();
    }

    public void answerReload(String id, long number, @Nullable Message fault) {
        sql.sql("update node set reloads_done = ?, reload_fault = ? where id = ?")
                .param(number)
                .param(MessageColumn.encode(fault))
                .param(id)
                .update();
    }

    public void setTransfers(String id, List<Transfer> transfers) {
        sql.sql("delete from transfer where node_id = ?").param(id).update();
        for (Transfer each : transfers) {
            sql.sql("insert into transfer (node_id, kind, party, name, started_at, bytes, rate, total, bandwidth)"
                            + " values (?, ?, ?, ?, ?, ?, ?, ?, ?)")
                    .params(id, each.kind().name(), each.party(), each.name())
                    .params(each.started().toEpochMilli(), each.bytes(), each.rate())
                    .param(each.total())
                    .param(each.limit())
                    .update();
        }
    }

    public List<Transfer> transfers() {
        return sql.sql("select transfer.* from transfer join node on node.id = node_id where seen_at > ?"
                        + " order by transfer.started_at, name")
                .param(deadBefore())
                .query((row, number) -> new Transfer(
                        Transfer.Kind.valueOf(row.getString("kind")),
                        row.getString("party"),
                        row.getString("name"),
                        Columns.instant(row, "started_at"),
                        row.getLong("bytes"),
                        Columns.number(row, "total"),
                        row.getLong("rate"),
                        Columns.number(row, "bandwidth")))
                .list();
    }

    private long deadBefore() {
        return clock.instant().minus(SILENCE_UNTIL_DEAD).toEpochMilli();
    }
}
