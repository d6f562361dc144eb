package io.batchgate.gateway.ledger;

import com.google.common.base.Ascii;
import io.batchgate.gateway.ledger.model.AuditEntry;
import java.time.Clock;
import java.util.List;
import java.util.Objects;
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
    public static String tame(String text, int longest) {
        return Ascii.truncate(text, longest, "...").replaceAll("[\\p{Cc}\\p{Cs}]", " ");
    }

    public void add(
            AuditEntry.Kind kind, String who, @Nullable String address, @Nullable String about, String message) {
        add(new AuditEntry(0, clock.instant(), kind, who, address, about, message));
    }

    /** The entry gets an id of its own. */
    public void add(AuditEntry entry) {
        sql.sql("insert into audit (at, kind, who, message, address, about) values (?, ?, ?, ?, ?, ?)")
                .params(entry.at().toEpochMilli(), entry.kind().name())
                .params(tame(entry.who(), LONGEST_NAME), tame(entry.message(), LONGEST_TEXT))
                .param(entry.address())
                .param(entry.about() == null ? null : tame(entry.about(), LONGEST_TEXT))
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
                    and lower(who || ' ' || coalesce(address, '') || ' ' || coalesce(about, '') || ' ' || message) like lower(?) escape '!'
                order by at desc, id desc limit ?""".formatted(kindTest))
                .params(search.from().toEpochMilli(), until, until, after)
                .params(search.kind() == null ? "%" : search.kind().name())
                .params("%" + tame(search.text().strip(), LONGEST_TEXT).replaceAll("[!%_]", "!$0") + "%", limit)
                .query((row, number) -> new AuditEntry(
                        row.getLong("id"),
                        Columns.instant(row, "at"),
                        AuditEntry.Kind.valueOf(row.getString("kind")),
                        row.getString("who"),
                        row.getString("address"),
                        row.getString("about"),
                        row.getString("message")))
                .list();
    }
}
