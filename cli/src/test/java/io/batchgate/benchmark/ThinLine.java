package io.batchgate.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.batchgate.gateway.ledger.model.Receipt;
import io.batchgate.gateway.testing.Run;
import io.batchgate.gateway.testing.TestHome;
import io.batchgate.transfer.testing.FaultyProxy;
import io.batchgate.transfer.testing.OpenSsh;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** The gateway on a line that is limited, or keeps breaking. */
final class ThinLine {
    private static final String ANY_BYTES = "source: CBS\nname: ACCOUNT\ncontrol: none\ntargets: { EDW: {} }";
    private static final int CUTS = 10;

    private ThinLine() {}

    /** Two uploads and two downloads at once share one system's limit for 20 seconds. */
    static void throttle(Rig rig) throws Exception {
        long rate = 8 << 20;
        Path file = sparse(rig, 5 * rate);
        Rig.Sftp gateway =
                rig.serve(new TestHome(rig.folder()).feed("account", ANY_BYTES).system("CBS", "bandwidth: 8MiB/s"), "");
        gateway.run("put " + file + " " + Rig.path(0));
        Path copies = rig.folder();
        List<Callable<String>> transfers = Stream.of(
                        "put " + file + " " + Rig.path(1), "put " + file + " " + Rig.path(2),
                        "get " + Rig.path(0) + " " + copies.resolve("1"),
                                "get " + Rig.path(0) + " " + copies.resolve("2"))
                .<Callable<String>>map(line -> () -> Run.successfully(line, gateway.command()))
                .toList();
        ExecutorService clients = Executors.newCachedThreadPool();
        double seconds = Race.time(() -> {
            for (Future<String> transfer : clients.invokeAll(transfers)) {
                assertThat(transfer.get()).doesNotContain("batchgate:");
            }
        });
        clients.shutdown();
        System.out.printf(
                Locale.ROOT,
                "%-58s %5.3f of the limit%n",
                "Four transfers under one bandwidth, logins included",
                4 * Files.size(file) / seconds / rate);
    }

    static void cutDelivery(Rig rig) throws Exception {
        long size = 2L << 30;
        Path file = sparse(rig, size);
        try (OpenSsh partner = OpenSsh.start();
                FaultyProxy line = new FaultyProxy(partner.settings().url().getPort())) {
            line.cutAfter((long) (size / (CUTS + 0.5)));
            TestHome home = new TestHome(rig.folder())
                    .feed("account", ANY_BYTES)
                    .endpoint("sub", partner.settings(), line.port())
                    .system("EDW", "deliver: { endpoint: sub }");
            rig.serve(home, "-Xmx256m").run("put " + file + " " + Rig.path(0));
            await().atMost(Duration.ofMinutes(10))
                    .until(() -> home.receipt(Rig.path(0)).state() == Receipt.State.DONE);
            assertThat(Files.mismatch(file, partner.inbox().resolve(Rig.path(0))))
                    .isEqualTo(-1);
            System.out.printf(
                    Locale.ROOT,
                    "%-58s %5.3f of its size sent%n",
                    "A 2 GiB delivery cut ten times, heap 256 MiB",
                    line.bytesSent() / (double) size);
        }
    }

    /** Mostly zeros, with each mebibyte's own offset in it, so that a misplaced piece shows. */
    private static Path sparse(Rig rig, long size) throws IOException {
        Path file = rig.folder().resolve("data");
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            for (long end = size; end > 0; end -= 1 << 20) {
                channel.write(ByteBuffer.allocate(Long.BYTES).putLong(0, end), end - Long.BYTES);
            }
        }
        return file;
    }
}
