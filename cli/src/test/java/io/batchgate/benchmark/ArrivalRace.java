package io.batchgate.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.batchgate.gateway.testing.Client;
import io.batchgate.gateway.testing.Run;
import io.batchgate.gateway.testing.TestHome;
import io.batchgate.naming.Parts;
import java.io.BufferedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Files that come in parts or in a bundle, from the control file to the receipt that says done. */
final class ArrivalRace {
    private static final int ROWS_IN_A_GB = 9_500_000;
    private static final int PARTS = 20;
    private static final int MEMBERS = 5;
    private static final String FEED = Transactions.feed(UTF_8, false) + "extent: ALL\n";

    private ArrivalRace() {}

    static void parts(Rig rig) throws Exception {
        Path file = Transactions.write(rig.folder(), ROWS_IN_A_GB, UTF_8);
        parts(rig, file, "md5sum");
        parts(rig, file, "sha256sum");
    }

    private static void parts(Rig rig, Path file, String digest) throws Exception {
        String control = Run.successfully("", List.of("bash", "-euc", digest + " < $1", "digest", file.toString()))
                .replace("-", "");
        Path parts = rig.folder();
        String list = Run.successfully(
                "",
                List.of(
                        "bash",
                        "-euc",
                        "cd $1; split -d -n l/$2 $3 part; " + digest + " part*",
                        "split",
                        parts.toString(),
                        Integer.toString(PARTS),
                        file.toString()));
        TestHome home = new TestHome(rig.folder())
                .feed("account", FEED + "arrives: { path: '{date}/part{part}', control: '{date}/list' }");
        Rig.Sftp gateway = rig.serve(home, "");
        AtomicInteger day = new AtomicInteger();
        try (Client client = Client.withKey(gateway.port(), gateway.login(), gateway.key())) {
            Race.rates(
                    "Checking 1 GB in 20 parts, with " + digest,
                    "one file",
                    () -> {
                        String folder = Parts.format(LocalDate.ofEpochDay(day.incrementAndGet()));
                        gateway.run("put " + parts + "/* " + folder + "/");
                        return Race.time(() -> {
                            client.put(folder + "/list", list);
                            awaitDone(client, Rig.path(day.get()));
                        });
                    },
                    () -> {
                        String path = Rig.path(day.incrementAndGet());
                        gateway.putAndRename(file, path);
                        return Race.time(() -> {
                            client.put(path + ".ok", control);
                            awaitDone(client, path);
                        });
                    });
        }
    }

    static void bundle(Rig rig) throws Exception {
        Path file = Transactions.write(rig.folder(), ROWS_IN_A_GB, UTF_8);
        Path bundle = rig.folder().resolve("19700101.tar");
        TestHome home = new TestHome(rig.folder());
        try (TarArchiveOutputStream tar =
                new TarArchiveOutputStream(new BufferedOutputStream(Files.newOutputStream(bundle), 1 << 20))) {
            for (int member = 0; member < MEMBERS; member++) {
                home.feed(
                        "account" + member,
                        FEED.replace("ACCOUNT", "ACCOUNT" + member) + "arrives: { in: '{date}.tar', path: data" + member
                                + " }");
                tar.putArchiveEntry(new TarArchiveEntry(file, "data" + member));
                Files.copy(file, tar);
                tar.closeArchiveEntry();
            }
        }
        Files.writeString(Path.of(bundle + ".ok"), "bytes=" + Files.size(bundle));
        Rig.Sftp gateway = rig.serve(home, "-Xmx256m");
        try (Client client = Client.withKey(gateway.port(), gateway.login(), gateway.key())) {
            double seconds = Race.time(() -> {
                gateway.run(Rig.drop(bundle, "19700101.tar"));
                IntStream.range(0, MEMBERS)
                        .forEach(member -> awaitDone(client, Rig.path(0).replace("ACCOUNT", "ACCOUNT" + member)));
            });
            System.out.printf(
                    Locale.ROOT, "%-58s %5.2f s%n", "A bundle of 5 GB, first byte to done, heap 256 MiB", seconds);
        }
    }

    /** It asks as a sender does, which takes less of the cores than opening the ledger. */
    private static void awaitDone(Client client, String path) {
        JsonNode receipt = await().pollInterval(Duration.ofMillis(50))
                .atMost(Duration.ofMinutes(10))
                .until(
                        () -> JsonMapper.shared()
                                .readTree(
                                        client.get("receipts/" + path + ".json").orElse("{}")),
                        found -> found.path("state").asString("").equals("done"));
        assertThat(receipt.path("rows").path("good").asInt()).isEqualTo(ROWS_IN_A_GB);
    }
}
