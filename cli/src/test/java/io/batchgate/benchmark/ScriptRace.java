package io.batchgate.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import io.batchgate.gateway.testing.Run;
import io.batchgate.gateway.testing.TestHome;
import io.batchgate.loader.spi.Database;
import io.batchgate.loader.testing.Postgres;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** From the first byte to committed rows in PostgreSQL: the gateway, and OpenSSH with md5sum, iconv, awk and psql. */
final class ScriptRace {
    private static final String SCRIPT = """
            cd "$1"
            for file in $(seq 0 "$2"); do
              echo "$(<$file.ok)  $file" | md5sum --check --quiet
              iconv -f GB18030 -t UTF-8 $file > utf8
              awk -F'|' 'NF != 10 { exit 1 }' utf8
              psql -Xq -v ON_ERROR_STOP=1 "$3" -c "\\\\copy script from utf8 with (delimiter '|', null '', encoding 'UTF8')"
            done""";

    private static final String FEED = Transactions.feed(Transactions.GB18030, true);
    private static final Duration AFTER_START = Duration.ofSeconds(3);
    private static final int STARTS = 3;

    private ScriptRace() {}

    static void oneLargeFile(Rig rig) throws Exception {
        run(rig, "3,000,000 GB18030 rows into PostgreSQL", FEED, Transactions.LARGE, 1);
    }

    static void withRules(Rig rig) throws Exception {
        run(rig, "3,000,000 GB18030 rows with a key and rules", Transactions.feedWithRules(), Transactions.LARGE, 1);
    }

    /** Compares the first file after a start with the third. The server is warm, since a new one must first create its WAL files. */
    static void firstFile(Rig rig) throws Exception {
        Path file = Transactions.write(rig.folder(), Transactions.LARGE, Transactions.GB18030);
        Postgres postgres = rig.postgres();
        firstAndThird(postgres, file);
        double[] first = new double[STARTS];
        double[] third = new double[STARTS];
        for (int start = 0; start < STARTS; start++) {
            double[] seconds = firstAndThird(postgres, file);
            first[start] = seconds[0];
            third[start] = seconds[1];
        }
        Race.print("The first 3,000,000 rows after a start", "the third file", Race.Medians.of(first, third));
    }

    private static double[] firstAndThird(Postgres postgres, Path file) throws Exception {
        Database database = postgres.newDatabase();
        try (Rig fresh = new Rig();
                Connection connection = connect(database);
                Statement sql = connection.createStatement()) {
            Race.Work work = byGateway(serve(fresh, database, FEED), sql, file, 1);
            Uninterruptibles.sleepUninterruptibly(AFTER_START);
            double first = timed(sql, "account", Transactions.LARGE, work);
            timed(sql, "account", Transactions.LARGE, work);
            return new double[] {first, timed(sql, "account", Transactions.LARGE, work)};
        }
    }

    static void manySmallFiles(Rig rig) throws Exception {
        run(rig, "500 files of 4 KB into PostgreSQL", FEED, 40, 500);
    }

    private static void run(Rig rig, String title, String feed, int rows, int files) throws Exception {
        Path file = Transactions.write(rig.folder(), rows, Transactions.GB18030);
        Database database = rig.postgres().database();
        Rig.Sftp gateway = serve(rig, database, feed);
        Rig.Sftp openSsh = rig.openSsh();
        Path inbox = rig.folder();
        String uri = database.url().replace("jdbc:postgresql://", "postgresql://" + database.user() + "@");

        try (Connection connection = connect(database);
                Statement sql = connection.createStatement()) {
            sql.execute("create table script (" + Transactions.columns("%s %s") + ")");
            Race.Work byGateway = byGateway(gateway, sql, file, files);
            Race.Work byScript = () -> {
                openSsh.run(drops(file, files, copy -> inbox + "/" + copy));
                Run.successfully(
                        "",
                        List.of("bash", "-euc", SCRIPT, "script", inbox.toString(), Integer.toString(files - 1), uri));
            };
            Race.run(
                    title,
                    "the script",
                    () -> timed(sql, "account", rows * files, byGateway),
                    () -> timed(sql, "script", rows * files, byScript));
        }
    }

    private static Rig.Sftp serve(Rig rig, Database database, String feed) throws IOException {
        return rig.serve(new TestHome(rig.folder()).warehouse(database).feed("account", feed), "");
    }

    private static Connection connect(Database database) throws SQLException {
        return DriverManager.getConnection(database.url(), database.user(), null);
    }

    /** Each run sends the copies under new dates, and waits for their commits. */
    private static Race.Work byGateway(Rig.Sftp gateway, Statement sql, Path file, int files) {
        AtomicInteger sent = new AtomicInteger();
        return () -> {
            gateway.run(drops(file, files, copy -> Rig.path(sent.getAndIncrement())));
            await().pollInterval(Duration.ofMillis(20))
                    .atMost(Duration.ofMinutes(5))
                    .ignoreExceptions()
                    .until(() -> count(sql, "etl_load_log") == sent.get());
        };
    }

    private static String drops(Path file, int files, IntFunction<String> remote) {
        return IntStream.range(0, files)
                .mapToObj(copy -> Rig.drop(file, remote.apply(copy)))
                .collect(Collectors.joining());
    }

    private static double timed(Statement sql, String table, int rows, Race.Work work) throws Exception {
        sql.execute("checkpoint");
        double seconds = Race.time(work);
        assertThat(count(sql, table)).isEqualTo(rows);
        sql.execute("truncate " + table);
        return seconds;
    }

    private static long count(Statement sql, String table) throws SQLException {
        try (ResultSet result = sql.executeQuery("select count(*) from " + table)) {
            result.next();
            return result.getLong(1);
        }
    }
}
