package io.batchgate.loader;

import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.loader.testing.Postgres;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ScriptOnPostgresTest extends ScriptConformance {
    private static Postgres postgres;

    @BeforeAll
    static void startServer() {
        postgres = Postgres.start();
    }

    @AfterAll
    static void stopServer() {
        if (postgres != null) {
            postgres.close();
        }
    }

    @Override
    Database createDatabase() throws SQLException {
        execute(postgres.database(), "drop schema public cascade; create schema public");
        return postgres.database();
    }

    @Override
    String defaultSchema() {
        return "public";
    }

    @Test
    void questionMarkStaysAnOperator() throws Exception {
        assertThat(script("select 1 where '{\"a\": 1}'::jsonb ? 'a' and :date is not null"))
                .endsWith("1 row returned");
    }
}
