package io.batchgate.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.testing.Run;
import io.batchgate.gateway.testing.TestHome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** More rows and more senders, with the gateway's heap capped. */
final class Scale {
    private static final String CAPPED = "-Xmx256m";
    private static final int SENDERS = 200;

    private Scale() {}

    static void tenTimesTheRows(Rig rig) throws Exception {
        TestHome home = home(rig);
        Rig.Sftp gateway = rig.serve(home, CAPPED);
        Path few = Transactions.write(rig.folder(), 1_000_000, Transactions.GB18030);
        Path many = Transactions.write(rig.folder(), 10_000_000, Transactions.GB18030);
        AtomicInteger day = new AtomicInteger();
        Race.run(
                "10,000,000 rows into PostgreSQL, heap 256 MiB",
                "1,000,000 rows",
                () -> Race.time(() -> dropAndWait(home, gateway, many, day.incrementAndGet())),
                () -> Race.time(() -> dropAndWait(home, gateway, few, day.incrementAndGet())));
    }

    static void manySenders(Rig rig) throws Exception {
        TestHome home = home(rig).with("limits: { connections: " + SENDERS + " }");
        Rig.Sftp gateway = rig.serve(home, CAPPED);
        Path medium = Transactions.write(rig.folder(), 50_000, Transactions.GB18030);
        ExecutorService senders = Executors.newFixedThreadPool(SENDERS);
        double crowd = Race.time(() -> {
            List<Callable<String>> uploads = IntStream.range(0, SENDERS)
                    .<Callable<String>>mapToObj(
                            day -> () -> Run.successfully(Rig.drop(medium, Rig.path(day)), gateway.command()))
                    .toList();
            for (Future<String> upload : senders.invokeAll(uploads)) {
                assertThat(upload.get()).doesNotContain("batchgate:");
            }
            IntStream.range(0, SENDERS).forEach(day -> home.expect(Rig.path(day), Receipt.State.DONE));
        });
        senders.shutdown();
        System.out.printf(Locale.ROOT, "%-58s %5.2f s%n", "200 senders of 5 MB at once, all done, heap 256 MiB", crowd);

        Path large = Transactions.write(rig.folder(), Transactions.LARGE, Transactions.GB18030);
        Path small = Transactions.write(rig.folder(), 40, Transactions.GB18030);
        AtomicInteger day = new AtomicInteger(SENDERS);
        Race.report("A small file, login to done, during a large one's check", () -> {
            String busy = Rig.path(day.incrementAndGet());
            gateway.putAndRename(large, busy);
            gateway.run("put %s.ok %s.ok".formatted(large, busy));
            assertThat(home.receipt(busy).state()).isEqualTo(Receipt.State.CHECKING);
            double seconds = Race.time(() -> dropAndWait(home, gateway, small, day.incrementAndGet()));
            home.expect(busy, Receipt.State.DONE);
            return seconds;
        });
    }

    private static TestHome home(Rig rig) throws IOException {
        return new TestHome(rig.folder())
                .warehouse(rig.postgres().database())
                .feed("account", Transactions.feed(Transactions.GB18030, true));
    }

    private static void dropAndWait(TestHome home, Rig.Sftp gateway, Path file, int day) throws Exception {
        gateway.run(Rig.drop(file, Rig.path(day)));
        home.expect(Rig.path(day), Receipt.State.DONE);
    }
}
