package io.batchgate.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.gateway.testing.Run;
import io.batchgate.gateway.testing.TestHome;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;

/** One gibibyte up and down with OpenSSH's client. Only the gateway hashes the upload and syncs it to disk. */
final class SftpRace {
    private SftpRace() {}

    static void run(Rig rig) throws Exception {
        Path file = rig.folder().resolve("data");
        byte[] block = new byte[1 << 20];
        SplittableRandom random = new SplittableRandom(1);
        try (OutputStream out = Files.newOutputStream(file)) {
            for (int count = 0; count < 1024; count++) {
                random.nextBytes(block);
                out.write(block);
            }
        }
        Rig.Sftp gateway = rig.serve(
                new TestHome(rig.folder()).feed("account", "source: CBS\nname: ACCOUNT\ntargets: { EDW: {} }"), "");
        Rig.Sftp openSsh = rig.openSsh();
        String theirs = rig.folder().resolve("data").toString();
        Race.run(
                "SFTP upload of 1 GiB",
                "OpenSSH's server",
                () -> upload(gateway, file, Rig.path(0)),
                () -> upload(openSsh, file, theirs));
        Path copy = rig.folder().resolve("copy");
        Race.run(
                "SFTP download of 1 GiB",
                "OpenSSH's server",
                () -> download(gateway, Rig.path(0), copy),
                () -> download(openSsh, theirs, copy));
    }

    private static double upload(Rig.Sftp server, Path file, String remote) throws Exception {
        server.run("-rm " + remote);
        Run.successfully("", List.of("sync"));
        return Race.time(() -> server.run("put " + file + " " + remote));
    }

    private static double download(Rig.Sftp server, String remote, Path copy) throws Exception {
        double seconds = Race.time(() -> server.run("get " + remote + " " + copy));
        assertThat(Files.size(copy)).isEqualTo(1L << 30);
        Files.delete(copy);
        return seconds;
    }
}
