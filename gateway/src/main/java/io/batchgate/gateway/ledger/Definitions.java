package io.batchgate.gateway.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.batchgate.gateway.config.FeedDefinition;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The feed definitions that versions were received under. Equal ones are kept once. */
public final class Definitions {
    private final JdbcClient sql;
    private final Map<String, FeedDefinition> parsed = new ConcurrentHashMap<>();

    Definitions(JdbcClient sql) {
        this.sql = sql;
    }

    public long keep(FeedDefinition definition) {
        String sha256 = Hashing.sha256().hashString(definition.text(), UTF_8).toString();
        return sql.sql("select id from definition where sha256 = ?")
                .param(sha256)
                .query(Long.class)
                .optional()
                .orElseGet(() -> sql.sql("insert into definition (sha256, content) values (?, ?) returning id")
                        .params(sha256, definition.text())
                        .query(Long.class)
                        .single());
    }

    public FeedDefinition of(Version version) {
        String text = sql.sql("select content from definition where id = ?")
                .param(version.definitionId())
                .query(String.class)
                .single();
        return parsed.computeIfAbsent(text, FeedDefinition::parse);
    }
}
