package io.batchgate.gateway.ledger;

import com.google.common.base.Ascii;
import io.batchgate.gateway.ledger.model.AuditEntry;
import io.batchgate.message.Language;
import io.batchgate.message.Message;
import java.time.Clock;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The audit trail. Nothing changes or removes an entry. */
public final class Audit {
    private static final int LONGEST_NAME = 100;
    private static final int LONGEST_TEXT = 1000;

    private final JdbcClient sql;
    private final Clock clock;

    Audit(JdbcClient sql, Clock clock) {
        this.sql = sql;
        this.clock = clock;
    }

    /** Bounds what a stranger has typed, and keeps it on one line. */
    public static String sanitize(String text, int longest) {
        return Ascii.truncate(text, longest, "...").replaceAll("[\\p{Cc}\\p{Cs}]", " ");
    }

    /** The same for each text in a message. Field values are left out. */
    public static Message sanitize(Message message) {
        return message.withoutValues() instanceof Message.Coded coded
                ? new Message.Coded(
                        coded.code(),
                        coded.arguments().stream().map(Audit::sanitize).toList())
                : Message.from(sanitize(message.toString(), LONGEST_TEXT));
    }

    public void add(
            AuditEntry.Kind kind, String who, @Nullable String address, @Nullable String about, Message message) {
        add(new AuditEntry(0, clock.instant(), kind, who, address, about, message));
    }

    /** The entry gets an id of its own. */
    public void add(AuditEntry entry) {
        Message message = sanitize(entry.message());
        sql.sql("insert into audit (at, kind, who, search_text, message, address, about) values (?, ?, ?, ?, ?, ?, ?)")
                .params(entry.at().toEpochMilli(), entry.kind().name(), sanitize(entry.who(), LONGEST_NAME))
                .param(Stream.of(Language.values()).map(message::render).collect(Collectors.joining("\n")))
                .param(MessageColumn.encode(message))
                .param(entry.address())
                .param(entry.about() == null ? null : sanitize(entry.about(), LONGEST_TEXT))
                .update();
    }

    public List<AuditEntry> find(AuditEntry.Search search, int limit) {
        long after = Objects.requireNonNullElse(search.after(), 0L);
        long until = sql.sql("select at from audit where id = ?")
                .param(after)
                .query(Long.class)
                .optional()
                .orElse(search.until().toEpochMilli());
        // Only an equality can use the index by kind.
        String kindTest = search.kind() == null ? "like" : "=";
        return sql.sql("""
                select * from audit
                where at >= ? and at <= ? and (at < ? or id < ?) and kind %s ?
                    and lower(who || ' ' || coalesce(address, '') || ' ' || coalesce(about, '') || ' ' || coalesce(search_text, message)) like lower(?) escape '!'
                order by at desc, id desc limit ?""".formatted(kindTest))
                .params(search.from().toEpochMilli(), until, until, after)
                .params(search.kind() == null ? "%" : search.kind().name())
                .params("%" + sanitize(search.text().strip(), LONGEST_TEXT).replaceAll("[!%_]", "!$0") + "%", limit)
                .query((row, number) -> new AuditEntry(
                        row.getLong("id"),
                        Columns.instant(row, "at"),
                        AuditEntry.Kind.valueOf(row.getString("kind")),
                        row.getString("who"),
                        row.getString("address"),
                        row.getString("about"),
                        MessageColumn.read(row, "message")))
                .list();
    }
}
