package io.batchgate.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import com.google.common.hash.HashingOutputStream;
import io.batchgate.gateway.testing.Run;
import io.batchgate.transfer.Throttle;
import io.batchgate.transfer.endpoint.AtomicUpload;
import io.batchgate.transfer.endpoint.DigestedFile;
import io.batchgate.transfer.endpoint.Endpoint;
import io.batchgate.transfer.endpoint.EndpointSettings;
import io.batchgate.transfer.endpoint.Endpoints;
import io.batchgate.transfer.sync.FolderSync;
import io.batchgate.transfer.testing.FaultyProxy;
import io.batchgate.transfer.testing.OpenSsh;
import io.batchgate.transfer.testing.Programs;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;

/** Delivery and sync to OpenSSH's server, as a running gateway does them. Each time includes connecting. */
final class EndpointRace {
    private static final int FILES = 10_000;

    private EndpointRace() {}

    private record Payload(Path file, String sha256) {
        static Payload of(Rig rig, int mebibytes) throws IOException {
            Path file = rig.folder().resolve("data");
            byte[] block = new byte[1 << 20];
            SplittableRandom random = new SplittableRandom(1);
            try (OutputStream plain = Files.newOutputStream(file)) {
                HashingOutputStream out = new HashingOutputStream(Hashing.sha256(), plain);
                for (int count = 0; count < mebibytes; count++) {
                    random.nextBytes(block);
                    out.write(block);
                }
                return new Payload(file, out.hash().toString());
            }
        }

        void ship(EndpointSettings settings) throws IOException {
            try (Endpoint endpoint = Endpoints.open(settings)) {
                AtomicUpload.put(endpoint, new DigestedFile(file, sha256, 0), "data", Throttle.UNLIMITED, sent -> {});
            }
        }
    }

    /** Only Batchgate hashes the file, and has the server sync it to disk. */
    static void deliver(Rig rig) throws Exception {
        OpenSsh partner = rig.partner();
        deliver("Delivery of 512 MiB", partner, partner.settings(), Payload.of(rig, 512));
        try (FaultyProxy line = new FaultyProxy(partner.port()).delay(Duration.ofMillis(50))) {
            deliver(
                    "Delivery of 64 MiB, 50 ms of round trip",
                    partner,
                    partner.settings(line.port()),
                    Payload.of(rig, 64));
        }
    }

    private static void deliver(String title, OpenSsh partner, EndpointSettings way, Payload payload) throws Exception {
        Path arrived = partner.inbox().resolve("data");
        Rig.Sftp client = new Rig.Sftp(way.url().getPort(), way.url().getUserInfo(), way.key());
        Race.run(
                title,
                "OpenSSH's client",
                () -> timeAfresh(arrived, () -> payload.ship(way)),
                () -> timeAfresh(arrived, () -> client.run("put " + payload.file() + " " + arrived)));
    }

    private static double timeAfresh(Path arrived, Race.Work work) throws Exception {
        Files.deleteIfExists(arrived);
        Run.successfully("", List.of("sync"));
        return Race.time(work);
    }

    static void sync(Rig rig) throws Exception {
        OpenSsh partner = rig.partner();
        Path source = rig.folder();
        for (Path tree : List.of(source, partner.inbox())) {
            for (int number = 0; number < FILES; number++) {
                Path folder = Files.createDirectories(tree.resolve("folder" + number / 100));
                Path file = Files.writeString(folder.resolve("file" + number), "report " + number);
                Files.setLastModifiedTime(file, FileTime.from(Instant.parse("2019-06-20T00:00:00Z")));
            }
        }
        EndpointSettings way = partner.settings();
        String remote = ":sftp,host=127.0.0.1,port=%d,user=%s,key_file=%s,shell_type=none:%s"
                .formatted(partner.port(), way.url().getUserInfo(), way.key(), partner.inbox());
        Race.run(
                "Sync of 10,000 unchanged files over SFTP",
                "rclone",
                () -> Race.time(() -> syncUnchanged(source, Endpoints.open(way))),
                () -> rclone(source, remote));
        Race.run(
                "Sync of 10,000 unchanged files, locally",
                "rclone",
                () -> Race.time(() -> syncUnchanged(source, Endpoints.local(partner.inbox()))),
                () -> rclone(source, partner.inbox().toString()));
    }

    private static void syncUnchanged(Path source, Endpoint destination) throws IOException {
        try (destination) {
            FolderSync sync = new FolderSync(
                    new FolderSync.Side(Endpoints.local(source), ""),
                    new FolderSync.Side(destination, ""),
                    new FolderSync.Options(true, false, Throttle.UNLIMITED),
                    Clock.systemUTC());
            assertThat(sync.run(new FolderSync.Listener() {}).unchanged()).isEqualTo(FILES);
        }
    }

    private static double rclone(Path source, String destination) throws Exception {
        String rclone = Programs.require("rclone").toString();
        return Race.time(
                () -> Run.successfully("", List.of(rclone, "--config=", "sync", source.toString(), destination)));
    }
}
