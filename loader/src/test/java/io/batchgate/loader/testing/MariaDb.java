package io.batchgate.loader.testing;

import io.batchgate.loader.Database;
import io.batchgate.transfer.testing.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A MariaDB server of a test's own, on a free loopback port and in a temporary folder. */
public final class MariaDb implements AutoCloseable {
    private final Path folder;
    private final int port;
    private final Process server;

    private MariaDb(Path folder, int port, Process server) {
        this.folder = folder;
        this.port = port;
        this.server = server;
    }

    /** Returns once the server takes connections. Skips the test if MariaDB is not installed. */
    public static MariaDb start() {
        Path program = Programs.require("mariadbd", "/usr/sbin");
        try {
            Path folder = Files.createTempDirectory("batchgate-mariadb-");
            Files.createDirectories(folder.resolve("data/warehouse"));
            int port;
            try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                port = probe.getLocalPort();
            }
            // With no accounts there are no system tables to install, which would take seconds.
            Process server = new ProcessBuilder(
                            program.toString(),
                            "--no-defaults",
                            "--skip-grant-tables",
                            "--user=" + System.getProperty("user.name"),
                            "--datadir=" + folder.resolve("data"),
                            "--socket=" + folder.resolve("socket"),
                            "--bind-address=127.0.0.1",
                            "--port=" + port,
                            "--character-set-server=utf8mb4")
                    .redirectErrorStream(true)
                    .redirectOutput(folder.resolve("server.log").toFile())
                    .start();
            MariaDb mariaDb = new MariaDb(folder, port, server);
            mariaDb.awaitReady();
            return mariaDb;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int port() {
        return port;
    }

    public Database database() {
        return database("warehouse");
    }

    public Database database(String name) {
        return new Database("warehouse", "jdbc:mariadb://127.0.0.1:" + port + "/" + name, "root", null);
    }

    @Override
    public void close() {
        server.destroyForcibly().onExit().join();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void awaitReady() throws IOException {
        Path log = folder.resolve("server.log");
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
        while (!Files.readString(log).contains("ready for connections")) {
            if (!server.isAlive() || System.nanoTime() > deadline) {
                String output = Files.readString(log);
                close();
                throw new IllegalStateException("MariaDB did not start: " + output);
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
        }
    }
}
