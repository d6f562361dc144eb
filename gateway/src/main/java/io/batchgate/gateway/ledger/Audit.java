package io.batchgate.gateway.ledger;

import com.google.common.base.Ascii;
import io.batchgate.gateway.ledger.model.AuditEntry;
import io.batchgate.message.Language;
import io.batchgate.message.Message;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;

/** The audit trail. Nothing changes or removes an entry. */
public record Audit(LedgerSql sql) {
    private static final RowMapper<AuditEntry> ROW =
            RecordMapper.of(AuditEntry.class, "id, at, kind, who, address, about, message");
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cs}]");
    private static final int LONGEST_NAME = 100;
    private static final int LONGEST_TEXT = 1000;

    /** Bounds what a stranger has typed, and keeps it on one line. */
    public static String sanitize(String text, int longest) {
        return UNPRINTABLE.matcher(Ascii.truncate(text, longest, "...")).replaceAll(" ");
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
        add(new AuditEntry(0, sql.now(), kind, who, address, about, message));
    }

    /** The entry gets an id of its own. */
    public void add(AuditEntry entry) {
        Message message = sanitize(entry.message());
        sql.update(
                "insert into audit (at, kind, who, search_text, message, address, about) values (?, ?, ?, ?, ?, ?, ?)",
                entry.at(),
                entry.kind(),
                sanitize(entry.who(), LONGEST_NAME),
                Stream.of(Language.values()).map(message::render).collect(Collectors.joining("\n")),
                message,
                entry.address(),
                entry.about() == null ? null : sanitize(entry.about(), LONGEST_TEXT));
    }

    public List<AuditEntry> find(AuditEntry.Search search, int limit) {
        long after = Objects.requireNonNullElse(search.after(), 0L);
        long until = sql.first("select at from audit where id = ?", (row, number) -> row.getLong(1), after)
                .orElse(search.until().toEpochMilli());
        // Only an equality can use the index by kind.
        String kindTest = search.kind() == null ? "like" : "=";
        return sql.list(
                """
                select * from audit
                where at >= ? and at <= ? and (at < ? or id < ?) and kind %s ?
                    and lower(who || ' ' || coalesce(address, '') || ' ' || coalesce(about, '') || ' ' || coalesce(search_text, message)) like lower(?) escape '!'
                order by at desc, id desc limit ?""".formatted(kindTest),
                ROW,
                search.from(),
                until,
                until,
                after,
                search.kind() == null ? "%" : search.kind(),
                "%" + sanitize(search.text().strip(), LONGEST_TEXT).replaceAll("[!%_]", "!$0") + "%",
                limit);
    }
}
