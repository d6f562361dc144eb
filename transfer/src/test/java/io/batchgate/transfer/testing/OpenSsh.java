package io.batchgate.transfer.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Splitter;
import io.batchgate.transfer.endpoint.EndpointSettings;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.file.PathUtils;

/** A stock OpenSSH server that serves only SFTP, to the current user. It has host keys of three types. */
public final class OpenSsh implements Closeable {
    private static final String USER = System.getProperty("user.name");

    private final Path program = Programs.require("sshd", "/usr/sbin");
    private final Path home = Files.createTempDirectory("batchgate-openssh");
    private final int port;
    private Process server;

    private OpenSsh() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = probe.getLocalPort();
        }
        Files.createDirectory(inbox());
        for (String type : List.of("ed25519", "ecdsa")) {
            keygen("-t", type, "-N", "", "-f", home.resolve(type).toString());
        }
        keygen("-t", "rsa", "-b", "2048", "-N", "", "-f", home.resolve("rsa").toString());
        keygen("-t", "ed25519", "-N", "", "-f", home.resolve("login").toString());
        // As root, the server needs this folder, and without PAM it refuses an account whose password is locked.
        boolean root = USER.equals("root");
        if (root) {
            Files.createDirectories(Path.of("/run/sshd"));
        }
        Files.writeString(home.resolve("settings"), """
                ListenAddress 127.0.0.1:%d
                HostKey %2$s/ed25519
                HostKey %2$s/ecdsa
                HostKey %2$s/rsa
                AuthorizedKeysFile %2$s/login.pub
                UsePAM %3$s
                StrictModes no
                PidFile none
                PasswordAuthentication no
                KbdInteractiveAuthentication no
                MaxStartups 100
                Subsystem sftp internal-sftp
                ForceCommand internal-sftp
                """.formatted(port, home, root ? "yes" : "no"));
    }

    public static OpenSsh start() throws IOException {
        OpenSsh openSsh = new OpenSsh();
        openSsh.restart();
        return openSsh;
    }

    /** The folder that the settings' URL names. */
    public Path inbox() {
        return home.resolve("inbox");
    }

    public int port() {
        return port;
    }

    public EndpointSettings settings() {
        return settings(port);
    }

    /** The way in through another port, such as a {@link FaultyProxy}'s. */
    public EndpointSettings settings(int through) {
        URI url = URI.create("sftp://" + USER + "@127.0.0.1:" + through + inbox());
        return new EndpointSettings(
                "partner",
                url,
                home.resolve("login"),
                fingerprint("ed25519"),
                null,
                null,
                null,
                Duration.ofSeconds(30));
    }

    /** Of the host key of this type, as OpenSSH prints it. */
    public String fingerprint(String type) {
        return Splitter.on(' ')
                .splitToList(keygen("-lf", home.resolve(type + ".pub").toString()))
                .get(1);
    }

    /** Also ends the sessions that are open. */
    public void stop() {
        if (server != null) {
            List<ProcessHandle> sessions = server.descendants().toList();
            server.destroy();
            sessions.forEach(ProcessHandle::destroyForcibly);
            server.onExit().join();
            server = null;
        }
    }

    /** Starts the server again, with the same port, keys and files. */
    public void restart() throws IOException {
        stop();
        server = new ProcessBuilder(
                        program.toString(),
                        "-D",
                        "-e",
                        "-f",
                        home.resolve("settings").toString())
                .redirectErrorStream(true)
                .redirectOutput(home.resolve("log").toFile())
                .start();
        await().pollInterval(Duration.ofMillis(10)).ignoreExceptions().until(() -> {
            try (Socket probe = new Socket(InetAddress.getLoopbackAddress(), port)) {
                return probe.getInputStream().read() >= 0;
            }
        });
    }

    @Override
    public void close() throws IOException {
        stop();
        PathUtils.deleteDirectory(home);
    }

    private static String keygen(String... arguments) {
        List<String> command =
                new ArrayList<>(List.of(Programs.require("ssh-keygen").toString()));
        command.addAll(List.of(arguments));
        try {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.onExit().join().exitValue()).as(output).isZero();
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
