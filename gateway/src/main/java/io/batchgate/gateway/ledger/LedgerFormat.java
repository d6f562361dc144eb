package io.batchgate.gateway.ledger;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.SettingsException;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The ledger's format, which is the number of its last migration. */
final class LedgerFormat {
    static final int CURRENT = 1;

    private LedgerFormat() {}

    /** False if there is no ledger yet. Throws {@link SettingsException} for one of another format. */
    static boolean isThere(Engine engine) {
        int format = engine.hasHistory()
                ? JdbcClient.create(engine.plain())
                        .sql(
                                "select coalesce(max(cast(version as integer)), 0) from flyway_schema_history where success")
                        .query(Integer.class)
                        .single()
                : 0;
        if (format != 0 && format != CURRENT) {
            throw new SettingsException(engine.name() + " was written by "
                    + (format > CURRENT
                            ? "a newer Batchgate; use that one"
                            : "an older Batchgate; start 'batchgate serve' once, which migrates it"));
        }
        return format != 0;
    }

    /** Makes a ledger, or brings it up to date. */
    static void migrate(Engine engine) throws IOException {
        try {
            engine.complete(Flyway.configure().dataSource(engine.plain()))
                    .locations("classpath:io/batchgate/gateway/ledger/migrations")
                    // By default Flyway would open a ledger from a newer release.
                    .ignoreMigrationPatterns(new String[0])
                    .load()
                    .migrate();
        } catch (FlywayException e) {
            if (Outage.explain(engine, e) instanceof UncheckedIOException outage) {
                throw requireNonNull(outage.getCause());
            }
            throw new SettingsException(engine.name() + " cannot be opened; it is damaged, was written by a newer"
                    + " Batchgate, or may not be written to: "
                    + String.valueOf(e.getMessage()).strip());
        }
    }
}
