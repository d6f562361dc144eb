package io.batchgate.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.receipts.Receipt;
import io.batchgate.gateway.settings.LedgerSettings;
import io.batchgate.gateway.testing.Run;
import io.batchgate.gateway.testing.TestHome;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Clock;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Two gateways with 1,000 feeds: one has a day's files in its ledger, and the other 1,000 days'. */
final class LargeLedger {
    private static final int FEEDS = 1000;
    private static final int DROPS = 100;

    /** Writes the rows that a day of accepted and loaded files leaves. The store has none of their bytes. */
    private static final String FILL = """
            create temp table made as
                with recursive numbers (id) as (select 1 union all select id + 1 from numbers where id < %d)
                select id, strftime('%%Y%%m%%d', '2019-06-20', -((id - 1) / 1000) || ' days') as day, 'F' || (id %% 1000) as feed
                from numbers;
            create temp view named as
                select *, 'CBS/' || day || '/EDW' as folder, 'CBS_' || feed || '_' || day || '_ALL_D.txt' as name from made;
            insert into definition values (1, '', 'columns: [{ name: id, type: text }]');
            insert into file (id, path, source, business_date, target, description, frequency, feed, accepted_id)
                select id, folder || '/' || name, 'CBS', day, 'EDW', feed, 'D', feed, id from named;
            insert into upload (id, system, folder, name, listed, kind, state, file_id, blob, bytes, sha256, modified_at, touched_at)
                select 2 * id, 'CBS', folder, name, 1, 'DATA', 'CLOSED', id, day || '/' || id, 1, '', 0, 0 from named;
            insert into upload (id, system, folder, name, listed, kind, state, file_id, content, bytes, modified_at, touched_at)
                select 2 * id + 1, 'CBS', folder, name || '.ok', 1, 'MARKER', 'CLOSED', id, x'', 0, 0, 0 from named;
            insert into version (id, file_id, upload_id, definition_id, control_id, state, number, received_at, stored_at, content_blob,
                                 content_bytes, content_sha256, rows_read, rows_good, rows_bad, rows_blank)
                select id, id, 2 * id, 1, 2 * id + 1, 'ACCEPTED', 1, 0, 0, day || '/' || id, 1, '', 1, 1, 0, 0 from made;
            insert into step (file_id, version_id, kind, name, lane, subject, leave, business_date, attempt_id, state)
                select id, id, 'LOAD', 'warehouse.t', 'load warehouse', 'CBS/' || feed || '/D', 'NONE', day, id, 'DONE' from made;
            insert into event (file_id, at, message) select id, 0, 'accepted version 1' from made""";

    private final TestHome home;
    private final Rig.Sftp gateway;
    private final Path file;
    private int day;

    private LargeLedger(Rig rig, int files) throws Exception {
        home = new TestHome(rig.folder()).feed("account", Transactions.feed(UTF_8, false));
        for (int feed = 0; feed < FEEDS; feed++) {
            home.feed("f" + feed, Transactions.feed(UTF_8, true).replace("ACCOUNT", "F" + feed));
        }
        LedgerSettings ledger = home.write().ledger();
        Ledger.open(ledger, Clock.systemUTC()).close();
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + ledger.file());
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(FILL.formatted(files));
        }
        gateway = rig.serve(home, "");
        file = Transactions.write(rig.folder(), 40, UTF_8);
    }

    static void run(Rig rig) throws Exception {
        LargeLedger large = new LargeLedger(rig, 1_000_000);
        LargeLedger small = new LargeLedger(rig, FEEDS);
        String peer = "1,000 files";
        Race.run("100 drops with 1,000,000 files in the ledger", peer, large::drop, small::drop);
        Race.run("A listing of a date's folder with them", peer, large::list, small::list);
        Race.run("status --date with them", peer, large::status, small::status);

        TestHome one = new TestHome(rig.folder()).feed("account", Transactions.feed(UTF_8, false));
        rig.serve(one, "").run(Rig.drop(small.file, Rig.path(0)));
        Race.report("status with one feed", () -> command(one, "status"));
        Race.report("check of a small file", () -> command(one, "check", small.file.toString(), "--feed", "account"));
    }

    private double drop() throws Exception {
        String batch = IntStream.range(0, DROPS)
                .mapToObj(each -> Rig.drop(file, Rig.path(++day)))
                .collect(Collectors.joining());
        return Race.time(() -> {
            gateway.run(batch);
            home.expect(Rig.path(day), Receipt.State.DONE);
        });
    }

    private double list() throws Exception {
        return Race.time(() -> gateway.run("ls -l /CBS/20190620/EDW\nls /receipts/CBS/20190620/EDW"));
    }

    private double status() throws Exception {
        return command(home, "status", "--date", "20190620");
    }

    private static double command(TestHome home, String... words) throws Exception {
        List<String> command = Stream.of(
                        Stream.of(Rig.LAUNCHER),
                        Stream.of(words),
                        Stream.of("--home", home.home().folder().toString()))
                .flatMap(Function.identity())
                .toList();
        return Race.time(() -> Run.successfully("", command));
    }
}
