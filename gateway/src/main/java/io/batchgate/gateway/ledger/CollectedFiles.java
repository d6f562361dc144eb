package io.batchgate.gateway.ledger;

import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;

/** What was last collected under each remote name, so that nothing is fetched twice. */
public final class CollectedFiles {
    private final JdbcClient sql;

    CollectedFiles(JdbcClient sql) {
        this.sql = sql;
    }

    /** The size and time that the remote file had. */
    public Optional<String> stampOf(String system, String name) {
        return sql.sql("select stamp from collected where system = ? and name = ?")
                .params(system, name)
                .query(String.class)
                .optional();
    }

    public void record(String system, String name, String stamp) {
        sql.sql(
                        "insert into collected (system, name, stamp) values (?, ?, ?) on conflict (system, name) do update set stamp = excluded.stamp")
                .params(system, name, stamp)
                .update();
    }
}
