package io.batchgate.gateway.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.batchgate.gateway.config.FeedDefinition;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The feed definitions that versions were received under. Equal ones are kept once. */
public final class Definitions {
    private final LedgerSql sql;
    private final Map<String, FeedDefinition> parsed = new ConcurrentHashMap<>();

    Definitions(LedgerSql sql) {
        this.sql = sql;
    }

    public long keep(FeedDefinition definition) {
        String sha256 = Hashing.sha256().hashString(definition.text(), UTF_8).toString();
        String insert = "insert into definition (sha256, content) values (?, ?) returning id";
        return sql.first("select id from definition where sha256 = ?", (row, number) -> row.getLong(1), sha256)
                .orElseGet(() -> sql.number(insert, sha256, definition.text()));
    }

    public FeedDefinition of(Version version) {
        return get(version.definitionId());
    }

    public FeedDefinition get(long id) {
        String text =
                sql.texts("select content from definition where id = ?", id).get(0);
        return parsed.computeIfAbsent(text, FeedDefinition::parse);
    }
}
