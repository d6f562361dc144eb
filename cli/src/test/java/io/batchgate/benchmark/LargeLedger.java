package io.batchgate.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.testing.Run;
import io.batchgate.gateway.testing.TestHome;
import io.batchgate.naming.Parts;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Two gateways with 1,000 feeds: one has a day's files in its ledger, and the other 1,000 days'. */
final class LargeLedger {
    private static final int DROPS = 100;

    private final TestHome home;
    private final Rig.Sftp gateway;
    private final Path file;
    private final String date;
    private int day;

    private LargeLedger(Rig rig, int nights) throws Exception {
        FilledHome filled = new FilledHome(rig, nights);
        home = filled.home();
        date = Parts.format(filled.tonight());
        gateway = rig.serve(home, "");
        file = Transactions.write(rig.folder(), 40, UTF_8);
    }

    static void run(Rig rig) throws Exception {
        LargeLedger large = new LargeLedger(rig, 1000);
        LargeLedger small = new LargeLedger(rig, 1);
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
        return Race.time(() -> gateway.run("ls -l /CBS/%1$s/EDW\nls /receipts/CBS/%1$s/EDW".formatted(date)));
    }

    private double status() throws Exception {
        return command(home, "status", "--date", date);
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
