package io.batchgate.benchmark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import io.batchgate.gateway.testing.Run;
import io.batchgate.gateway.testing.TestHome;
import io.batchgate.loader.spi.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Nightly full files and corrections, from the first byte to committed rows in PostgreSQL, with a 256 MiB heap. */
final class HistoryRace {
    private static final int ROWS = 2_000_000;
    private static final int KEYS = 100_000;
    private static final int ONE_IN = 100;
    private static final String SCRIPT = """
   cd "$1"
   echo "$(<f.ok)  f" | md5sum --check --quiet
   iconv -f GB18030 -t UTF-8 f > utf8
   psql -Xq -v ON_ERROR_STOP=1 -v day="$2" "$3" <<'END'
   set work_mem = '256MB';
   begin;
   create temp table s (%s);
   \\copy s from utf8 with (delimiter '|', null '', encoding 'UTF8')
   analyze s;
   create temp table changed as select coalesce(s.id, h.id) as key, s.*
       from s full join (select * from script where valid_to = '9999-12-31') h on h.id = s.id
       where (%s) is distinct from (%s);
   update script set valid_to = :'day' where valid_to = '9999-12-31' and id in (select key from changed);
   insert into script select %s, :'day', '9999-12-31' from changed where id is not null;
   commit;
   END""".formatted(
                    Transactions.columns("%s %s"),
                    Transactions.columns("h.%s"),
                    Transactions.columns("s.%s"),
                    Transactions.columns("%s"));

    private final Rig.Sftp gateway;
    private final Statement sql;
    private final Path folder;

    private HistoryRace(Rig.Sftp gateway, Statement sql, Path folder) {
        this.gateway = gateway;
        this.sql = sql;
        this.folder = folder;
    }

    @FunctionalInterface
    private interface Part {
        void run(HistoryRace race, String uri) throws Exception;
    }

    static void fullFiles(Rig rig) throws Exception {
        run(rig, (race, uri) -> race.sendFullFiles(rig, uri));
    }

    static void correction(Rig rig) throws Exception {
        run(
                rig,
                (race, uri) -> Race.run(
                        "Correcting yesterday, with 1,000 days of history",
                        "10 days",
                        race.correcting("long", 1000),
                        race.correcting("short", 10)));
    }

    private static void run(Rig rig, Part part) throws Exception {
        Database database = rig.postgres().database();
        TestHome home = new TestHome(rig.folder()).warehouse(database);
        for (String name : List.of("history", "upsert", "long", "short")) {
            home.feed(
                    name,
                    Transactions.feed(Transactions.GB18030, true)
                            .replace("ACCOUNT", name.toUpperCase(Locale.ROOT))
                            .replace("name: id,", "name: id, key: true,")
                            .replace(
                                    "table: account",
                                    "table: t_" + name + ", mode: " + (name.equals("upsert") ? name : "history")));
        }
        Rig.Sftp gateway = rig.serve(home, "-Xmx256m");
        try (Connection connection = DriverManager.getConnection(database.url(), database.user(), null);
                Statement sql = connection.createStatement()) {
            part.run(
                    new HistoryRace(gateway, sql, rig.folder()),
                    database.url().replace("jdbc:postgresql://", "postgresql://" + database.user() + "@"));
        }
    }

    private void sendFullFiles(Rig rig, String uri) throws Exception {
        List<String> lines = lines(ROWS);
        Rig.Sftp openSsh = rig.openSsh();
        Path inbox = rig.folder();
        AtomicInteger day = new AtomicInteger();
        sql.execute("create table script (" + Transactions.columns("%s %s") + ", valid_from date, valid_to date)");
        sql.execute("create index on script (id)");
        Race.Runner byScript = () -> {
            double seconds = timed(() -> {
                openSsh.run(Rig.drop(folder.resolve("file"), inbox + "/f"));
                Run.successfully(
                        "",
                        List.of(
                                "bash",
                                "-euc",
                                SCRIPT,
                                "script",
                                inbox.toString(),
                                LocalDate.ofEpochDay(day.get()).toString(),
                                uri));
            });
            assertThat(count("t_history")).isEqualTo(count("script"));
            return seconds;
        };
        Race.Runner history = () -> nextDay("history", lines, day.incrementAndGet());
        history.seconds();
        byScript.seconds();
        Race.run("2,000,000 rows with 1% changed into a history table", "the script", history, byScript);

        Race.Runner upsert = () -> nextDay("upsert", lines, day.incrementAndGet());
        upsert.seconds();
        Race.run("The same into an upsert table, as a difference", "a full load", upsert, () -> {
            sql.execute("update t_upsert set memo = 'by hand' where id = 0");
            return upsert.seconds();
        });
    }

    private double nextDay(String feed, List<String> lines, int day) throws Exception {
        for (int row = day; row < lines.size(); row += ONE_IN) {
            lines.set(row, lines.get(row) + "+");
        }
        return send(feed, write("file", lines), day, "ALL");
    }

    /** Loads a full file and then an increment for each day. The runner corrects the last but one. */
    private Race.Runner correcting(String feed, int days) throws Exception {
        List<String> lines = lines(KEYS);
        send(feed, write("file", lines), 0, "ALL");
        long logged = count("etl_load_log");
        StringBuilder drops = new StringBuilder();
        for (int day = 1; day < days; day++) {
            drops.append(Rig.drop(write("day" + day, changes(lines, day, "d" + day)), path(feed, day, "ADD")));
        }
        gateway.run(drops.toString());
        awaitLoads(logged + days - 1);
        AtomicInteger round = new AtomicInteger();
        return () ->
                send(feed, write("file", changes(lines, days - 2, "v" + round.incrementAndGet())), days - 2, "ADD");
    }

    private static List<String> changes(List<String> lines, int day, String memo) {
        return IntStream.iterate(day % ONE_IN, row -> row < lines.size(), row -> row + ONE_IN)
                .mapToObj(row -> lines.get(row) + memo)
                .toList();
    }

    private double send(String feed, Path file, int day, String extent) throws Exception {
        long logged = count("etl_load_log");
        return timed(() -> {
            gateway.run(Rig.drop(file, path(feed, day, extent)));
            awaitLoads(logged + 1);
        });
    }

    private double timed(Race.Work work) throws Exception {
        sql.execute("vacuum analyze");
        sql.execute("checkpoint");
        return Race.time(work);
    }

    private void awaitLoads(long logged) {
        await().pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofMinutes(10))
                .until(() -> count("etl_load_log") >= logged);
    }

    /** It is 0 for a missing table. */
    private long count(String table) throws SQLException {
        try (ResultSet exists = sql.executeQuery("select 1 from pg_tables where tablename = '" + table + "'")) {
            if (!exists.next()) {
                return 0;
            }
        }
        try (ResultSet result = sql.executeQuery("select count(*) from " + table)) {
            result.next();
            return result.getLong(1);
        }
    }

    /** Each byte is one character, so the lines keep their encoding. */
    private List<String> lines(int rows) throws IOException {
        return Files.readAllLines(Transactions.write(folder, rows, Transactions.GB18030), ISO_8859_1);
    }

    @SuppressWarnings("deprecation") // MD5 is what source systems send.
    private Path write(String name, List<String> lines) throws IOException {
        Path file = Files.write(folder.resolve(name), lines, ISO_8859_1);
        Files.writeString(
                Path.of(file + ".ok"),
                MoreFiles.asByteSource(file).hash(Hashing.md5()).toString());
        return file;
    }

    private static String path(String feed, int day, String extent) {
        return Rig.path(day).replace("ACCOUNT", feed.toUpperCase(Locale.ROOT)).replace("ALL", extent);
    }
}
