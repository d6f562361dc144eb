package io.batchgate.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.batchgate.cli.ServeProcess;
import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.testing.Client;
import io.batchgate.gateway.testing.TestHome;
import io.batchgate.validator.layout.Format;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/** Checking and loading UTF-8 rows, beside DuckDB's own typed CSV reader. */
final class DuckDbRace {
    private DuckDbRace() {}

    static void check(Rig rig) throws Exception {
        Path file = Transactions.write(rig.folder(), Transactions.LARGE, UTF_8);

        Race.run(
                "Checking 3,000,000 UTF-8 rows",
                "DuckDB's typed scan",
                () -> Transactions.secondsToCheck(file, Format.DEFAULT),
                () -> Race.time(() -> execute("", "select count(columns(*)) from " + readCsv(file))));
    }

    /** The gateway's time runs from the control file, sent on an open connection, to the log line that follows the commit of done. */
    static void load(Rig rig) throws Exception {
        Path file = Transactions.write(rig.folder(), Transactions.LARGE, UTF_8);
        TestHome home = new TestHome(rig.folder()).feed("account", Transactions.feed(UTF_8, true));
        ServeProcess serve = rig.start(home, "");
        Rig.Sftp gateway = new Rig.Sftp(serve.sftpPort(), "CBS", home.key("CBS"));
        String own = rig.folder().resolve("own.duckdb").toString();
        execute(own, "create table account (" + Transactions.columns("%s %s") + ")");
        AtomicInteger day = new AtomicInteger();
        try (Client client = Client.withKey(gateway.port(), gateway.login(), gateway.key())) {
            Race.Runner byGateway = () -> {
                String path = Rig.path(day.incrementAndGet());
                gateway.putAndRename(file, path);
                double seconds = Race.time(() -> {
                    client.put(path + ".ok", "bytes=" + Files.size(file));
                    // Polling the receipt would take a large share of a core from the gateway.
                    await().pollDelay(Duration.ZERO)
                            .pollInterval(Duration.ofMillis(10))
                            .atMost(Duration.ofMinutes(1))
                            .until(() ->
                                    Files.readString(serve.log()).contains(path + ": load warehouse.account: done"));
                });
                assertThat(home.receipt(path).state()).isEqualTo(Receipt.State.DONE);
                assertThat(home.query("select count(*) from account"))
                        .containsExactly(Integer.toString(day.get() * Transactions.LARGE));
                return seconds;
            };
            Race.run(
                    "Checking and loading them into DuckDB",
                    "DuckDB's own load",
                    byGateway,
                    () -> Race.time(() -> execute(own, "insert into account from " + readCsv(file))));
        }
    }

    private static String readCsv(Path file) {
        return "read_csv('%s', delim = '|', header = false, quote = '', auto_detect = false, columns = {%s})"
                .formatted(file, Transactions.columns("'%s': '%s'"));
    }

    private static void execute(String database, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + database);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
