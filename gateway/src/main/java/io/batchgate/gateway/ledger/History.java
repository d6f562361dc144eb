package io.batchgate.gateway.ledger;

import io.batchgate.message.Language;
import io.batchgate.message.Message;
import java.time.Instant;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.RowMapper;

/** What happened to each file, for people to read. It also goes to the log. Field values are left out. */
public record History(LedgerSql sql) {
    static final RowMapper<Event> EVENT = RecordMapper.of(Event.class, "at, message");
    private static final Logger LOG = LoggerFactory.getLogger(History.class);

    public record Event(Instant at, Message message) {}

    public void add(TrackedFile file, Message message) {
        Message event = message.withoutValues();
        sql.update("insert into event (file_id, at, message) values (?, ?, ?)", file.id(), sql.now(), event);
        FileSummaries.touch(sql, "?", file.id());
        LedgerTransaction.afterCommit(() -> LOG.info("{}: {}", file.path(), event.render(Language.ENGLISH)));
    }

    public List<Event> of(long fileId) {
        return sql.list("select at, message from event where file_id = ? order by id", EVENT, fileId);
    }

    /** When anything last happened to a file, or now if nothing has yet. */
    public Instant lastChange(long fileId) {
        return Instant.ofEpochMilli(
                sql.number("select coalesce(max(at), ?) from event where file_id = ?", sql.now(), fileId));
    }
}
