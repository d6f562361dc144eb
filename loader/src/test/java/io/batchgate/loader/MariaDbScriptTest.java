package io.batchgate.loader;

import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.loader.testing.MariaDb;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The shared suite of scripts and extracts, in MariaDB's dialect, and with tables made outside the scripts. */
class MariaDbScriptTest extends ScriptConformance {
    private static MariaDb server;

    @BeforeAll
    static void startServer() {
        server = MariaDb.start();
    }

    @AfterAll
    static void stopServer() {
        if (server != null) {
            server.close();
        }
    }

    @Override
    Database createDatabase() throws SQLException {
        execute(server.database(""), "create or replace database warehouse");
        return server.database();
    }

    @Override
    String defaultSchema() {
        return "warehouse";
    }

    @Override
    String script(String sql) throws WarehouseException {
        if (!sql.startsWith("create")) {
            return super.script(sql);
        }
        List<String> parts = List.of(sql.split(";", 2));
        try {
            execute(parts.get(0).replace('"', '`').replace("timestamp", "datetime(6)"));
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return parts.size() == 1 ? "" : super.script(parts.get(1));
    }

    @Override
    List<String> extract(String table, String query, String since, String... columns) throws Exception {
        String own = query == null
                ? null
                : query.replace("generate_series(1, 40001) g(n)", "(select seq as n from seq_1_to_40001) g")
                        .replace("'numbers'", "numbers");
        return super.extract(table, own, since, columns);
    }

    @Override
    @Test
    void dateAndSemicolonCountOnlyOutsideQuotesAndComments() throws Exception {
        execute("create table s (d date, `a;:date` text)");

        script("""
                # it's; :date
                insert into s (d, `a;:date`) /* ; ' */ values (:date, '\\';:date?'); -- it's
                """);

        assertThat(rows("select * from s")).containsExactly("2019-06-20|';:date?");
    }

    /** MariaDB ends a recursion by itself. */
    @Override
    @Test
    void timeoutCancelsAStatement() {
        assertThat(lasting(() -> warehouse.execute("select sleep(60)", DAY, Duration.ofMillis(300))))
                .contains("timeout");
    }

    /** A cast that fails in a SELECT is only a warning here. */
    @Override
    @Test
    void failureRollsBackAndShowsNoValue() throws Exception {
        script("create table s (a text, n int); insert into s values ('secret', 1)");

        assertThat(lasting(() -> script("insert into s values ('1', 1);\nupdate s set n = a")))
                .contains("Statement 2 (line 2)")
                .doesNotContain("secret");
        assertThat(lasting(() -> script("select nowhere from s"))).contains("nowhere");
        assertThat(lasting(() -> script("delete from s; create table u (n int)")))
                .contains("would commit");
        assertThat(rows("select a from s")).containsExactly("secret");
    }
}
