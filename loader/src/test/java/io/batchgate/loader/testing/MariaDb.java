package io.batchgate.loader.testing;

import io.batchgate.loader.spi.Database;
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
    private final Path program;
    private final Path folder;
    private final int port;
    private Process server;

    private MariaDb(Path program, Path folder, int port) {
        this.program = program;
        this.folder = folder;
        this.port = port;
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
            MariaDb mariaDb = new MariaDb(program, folder, port);
            mariaDb.launch();
            return mariaDb;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A server that survives {@link #restart}. InnoDB cannot recover new files before its first orderly stop. */
    public static MariaDb startDurable() throws IOException {
        MariaDb mariaDb = start();
        mariaDb.server.destroy();
        mariaDb.server.onExit().join();
        mariaDb.launch();
        return mariaDb;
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

    /** Ends the server as a crash would, and starts it on the same port and data. */
    public void restart() throws IOException {
        server.destroyForcibly().onExit().join();
        launch();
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

    private void launch() throws IOException {
        // With no accounts there are no system tables to install, which would take seconds.
        server = new ProcessBuilder(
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
        awaitReady();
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
