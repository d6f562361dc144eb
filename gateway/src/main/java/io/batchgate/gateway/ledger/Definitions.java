package io.batchgate.gateway.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.batchgate.gateway.settings.Definition;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The feed definitions that versions were received under. Equal ones are kept once. */
public final class Definitions {
    private final JdbcClient sql;
    private final Map<String, Definition> parsed = new ConcurrentHashMap<>();

    Definitions(JdbcClient sql) {
        this.sql = sql;
    }

    public long keep(Definition definition) {
        return sql.sql("""
                        insert into definition (sha256, content) values (?, ?)
                        on conflict (sha256) do update set sha256 = excluded.sha256 returning id""")
                .params(Hashing.sha256().hashString(definition.text(), UTF_8).toString(), definition.text())
                .query(Long.class)
                .single();
    }

    public Definition of(Version version) {
        String text = sql.sql("select content from definition where id = ?")
                .param(version.definitionId())
                .query(String.class)
                .single();
        return parsed.computeIfAbsent(text, Definition::parse);
    }
}
