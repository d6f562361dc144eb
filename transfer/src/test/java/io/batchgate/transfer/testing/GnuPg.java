package io.batchgate.transfer.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/** Real GnuPG, in a home of its own. An owner such as {@code hq} has the address {@code hq@example.com}. */
public final class GnuPg implements AutoCloseable {
    private final Path program = Programs.require("gpg");
    private final Path home;

    public GnuPg() {
        try {
            // Short, since the path of the agent's socket is limited to about 100 bytes.
            home = Files.createTempDirectory(Path.of("/tmp"), "gpg");
            // The least work for a passphrase, in place of a calibration that takes seconds.
            Files.writeString(home.resolve("gpg-agent.conf"), "s2k-count 65536\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Makes a Curve25519 key that never expires and has no passphrase. */
    public void generate(String owner) {
        run("--quick-generate-key", owner + "@example.com", "future-default", "default", "never");
    }

    public Path secretKey(String owner) {
        return file(run("--armor", "--export-secret-keys", address(owner)));
    }

    public Path publicKey(String owner) {
        return file(run("--armor", "--export", address(owner)));
    }

    public byte[] encrypt(byte[] plain, String to, @Nullable String signer) {
        return signer == null
                ? run(plain, "--encrypt", "--recipient", address(to))
                : run(plain, "--encrypt", "--recipient", address(to), "--sign", "--local-user", address(signer));
    }

    /** Asserts a good signature by this owner. */
    public byte[] decrypt(byte[] sealed, String expectedSigner) {
        Path status = file(new byte[0]);
        byte[] plain = run(sealed, "--status-file", status.toString(), "--decrypt");
        assertThat(status)
                .content(UTF_8)
                .contains("DECRYPTION_OKAY")
                .containsPattern("GOODSIG \\w+ " + Pattern.quote(expectedSigner + "@example.com"));
        return plain;
    }

    public String fingerprint(String owner) {
        Matcher line = Pattern.compile("fpr:+(\\w+):")
                .matcher(new String(run("--with-colons", "--list-keys", address(owner)), UTF_8));
        assertThat(line.find()).isTrue();
        return line.group(1);
    }

    /** Applies the revocation certificate that GnuPG made with the key. */
    public void revoke(String owner) throws IOException {
        String certificate = Files.readString(home.resolve("openpgp-revocs.d/" + fingerprint(owner) + ".rev"));
        run(certificate.replace(":-----BEGIN", "-----BEGIN").getBytes(UTF_8), "--import");
    }

    /** How to name exactly this owner's key to GnuPG. */
    public static String address(String owner) {
        return "<" + owner + "@example.com>";
    }

    /** A new file that lasts until {@link #close}. */
    public Path file(byte[] content) {
        try {
            return Files.write(Files.createTempFile(home, "file", ""), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public byte[] run(String... arguments) {
        return run(new byte[0], arguments);
    }

    /** Asserts that gpg succeeds, and returns its output. It never asks a question, nor a key server. */
    public byte[] run(byte[] input, String... arguments) {
        List<String> command = new ArrayList<>(List.of(program.toString(), "--homedir", home.toString()));
        command.addAll(List.of("--batch", "--yes", "--disable-dirmngr", "--trust-model", "always"));
        command.addAll(List.of("--pinentry-mode", "loopback", "--passphrase", ""));
        command.addAll(List.of(arguments));
        return execute(input, command);
    }

    @Override
    public void close() {
        execute(
                new byte[0],
                List.of(Programs.require("gpgconf").toString(), "--homedir", home.toString(), "--kill", "gpg-agent"));
        // The agent removes its sockets as it ends, and would race with the deletion.
        await().until(() -> {
            try (Stream<Path> files = Files.list(home)) {
                return files.noneMatch(file -> file.getFileName().toString().startsWith("S.gpg-agent"));
            }
        });
        try {
            PathUtils.deleteDirectory(home);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private byte[] execute(byte[] input, List<String> command) {
        Path output = file(new byte[0]);
        Path errors = file(new byte[0]);
        try {
            Process process = new ProcessBuilder(command)
                    .redirectInput(file(input).toFile())
                    .redirectOutput(output.toFile())
                    .redirectError(errors.toFile())
                    .start();
            int exitCode = process.onExit()
                    .orTimeout(2, TimeUnit.MINUTES)
                    .whenComplete((ended, late) -> process.destroyForcibly())
                    .join()
                    .exitValue();
            assertThat(exitCode)
                    .as("%s: %s", command, new String(Files.readAllBytes(errors), UTF_8))
                    .isZero();
            return Files.readAllBytes(output);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
