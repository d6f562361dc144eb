package io.batchgate.benchmark;

import io.batchgate.transfer.pgp.OwnKeys;
import io.batchgate.transfer.pgp.PartnerKey;
import io.batchgate.transfer.pgp.Pgp;
import io.batchgate.transfer.testing.GnuPg;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Random;

/** Signs and encrypts a large file, and opens one, beside GnuPG. */
final class PgpRace {
    private static final int MEBIBYTES = 256;

    private PgpRace() {}

    static void run(Rig rig) throws Exception {
        Path folder = rig.folder();
        Path plain = folder.resolve("plain");
        byte[] mebibyte = new byte[1 << 20];
        new Random(1).nextBytes(mebibyte);
        try (OutputStream out = Files.newOutputStream(plain)) {
            for (int written = 0; written < MEBIBYTES; written++) {
                out.write(mebibyte);
            }
        }
        try (GnuPg gpg = new GnuPg()) {
            gpg.generate("curve");
            race(gpg, "curve", "Curve25519", plain);
            gpg.run("--quick-generate-key", "rsa@example.com", "rsa3072", "sign,encr", "never");
            race(gpg, "rsa", "RSA", plain);
        }
    }

    private static void race(GnuPg gpg, String owner, String kind, Path plain) throws Exception {
        OwnKeys own = OwnKeys.read(List.of(gpg.secretKey(owner)), null);
        PartnerKey partner = PartnerKey.read(gpg.publicKey(owner));
        String key = GnuPg.address(owner);
        Path sealed = plain.resolveSibling("sealed");
        Path result = plain.resolveSibling("result");
        Race.run(
                "Sign and encrypt %d MiB, %s".formatted(MEBIBYTES, kind),
                "gpg",
                writing(result, () -> {
                    try (OutputStream file = Files.newOutputStream(result);
                            OutputStream out = Pgp.encrypt(file, own, partner, Clock.systemUTC())) {
                        Files.copy(plain, out);
                    }
                }),
                writing(
                        sealed,
                        () -> gpg.run("-z0", "-se", "-r", key, "-u", key, "-o", sealed.toString(), plain.toString())));
        Race.run(
                "Decrypt and verify %d MiB, %s".formatted(MEBIBYTES, kind),
                "gpg",
                writing(result, () -> {
                    try (InputStream file = Files.newInputStream(sealed);
                            InputStream in = Pgp.decrypt(file, own, partner, Clock.systemUTC())) {
                        Files.copy(in, result);
                    }
                }),
                writing(result, () -> gpg.run("-o", result.toString(), "-d", sealed.toString())));
    }

    private static Race.Runner writing(Path file, Race.Work work) {
        return () -> {
            Files.deleteIfExists(file);
            return Race.time(work);
        };
    }
}
