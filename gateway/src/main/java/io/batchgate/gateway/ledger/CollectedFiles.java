package io.batchgate.gateway.ledger;

import java.util.Optional;

/** What was last collected under each remote name, so that nothing is fetched twice. */
public record CollectedFiles(LedgerSql sql) {

    /** The size and time that the remote file had. */
    public Optional<String> stampOf(String system, String name) {
        return sql.texts("select stamp from collected where system = ? and name = ?", system, name).stream()
                .findFirst();
    }

    public void record(String system, String name, String stamp) {
        String insert = "insert into collected (system, name, stamp) values (?, ?, ?)"
                + " on conflict (system, name) do update set stamp = excluded.stamp";
        sql.update(insert, system, name, stamp);
    }
}
