package io.batchgate.gateway.ledger;

import io.batchgate.message.Message;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;

/** What happened to each file, for people to read. It also goes to the log. Field values are left out. */
public final class History {
    private static final Logger LOG = LoggerFactory.getLogger(History.class);

    private final JdbcClient sql;
    private final Clock clock;

    public record Event(Instant at, Message message) {}

    History(JdbcClient sql, Clock clock) {
        this.sql = sql;
        this.clock = clock;
    }

    public void add(TrackedFile file, Message message) {
        sql.sql("insert into event (file_id, at, message) values (?, ?, ?)")
                .params(file.id(), clock.millis())
                .param(MessageColumn.encode(message.withoutValues()))
                .update();
        FileSummaries.touch(sql, clock, "?", file.id());
        LedgerTransaction.afterCommit(() -> LOG.info("{}: {}", file.path(), message));
    }

    public List<Event> of(long fileId) {
        return sql.sql("select at, message from event where file_id = ? order by id")
                .param(fileId)
                .query((row, number) -> new Event(
                        Columns.instant(row, "at"),
                        MessageColumn.read(row, "message").withoutValues()))
                .list();
    }

    /** When anything last happened to a file, or now if nothing has yet. */
    public Instant lastChange(long fileId) {
        return Instant.ofEpochMilli(sql.sql("select coalesce(max(at), ?) from event where file_id = ?")
                .params(clock.millis(), fileId)
                .query(Long.class)
                .single());
    }
}
