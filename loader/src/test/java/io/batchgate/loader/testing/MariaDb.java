package io.batchgate.loader.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.abort;

import io.batchgate.loader.spi.Database;
import io.batchgate.transfer.testing.Programs;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A MariaDB or MySQL server of a test's own, on a free loopback port and in a temporary folder. */
public final class MariaDb implements AutoCloseable {
    private final Path program;
    private final Path folder;
    private final int port;
    private final List<String> options;
    private Process server;

    private MariaDb(Path program, Path folder, int port, List<String> options) {
        this.options = options;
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
            // With no accounts there are no system tables to install, which would take seconds.
            MariaDb mariaDb = new MariaDb(program, folder, Postgres.freePort(), List.of("--skip-grant-tables"));
            mariaDb.launch();
            return mariaDb;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A server that checks rights, with root as its only account. */
    public static MariaDb startWithAccounts() throws IOException {
        Path program = Programs.require("mariadbd", "/usr/sbin");
        Path folder = Files.createTempDirectory("batchgate-mariadb-");
        output(
                Programs.require("mariadb-install-db", "/usr/bin").toString(),
                "--no-defaults",
                "--auth-root-authentication-method=normal",
                "--skip-test-db",
                "--tmpdir=" + folder,
                "--datadir=" + folder.resolve("data"));
        Files.createDirectories(folder.resolve("data/warehouse"));
        MariaDb mariaDb = new MariaDb(program, folder, Postgres.freePort(), List.of());
        mariaDb.launch();
        return mariaDb;
    }

    /** Skips the test if MySQL is not installed, even in CI, since many systems have no package of it. */
    public static MariaDb startMySql() throws IOException {
        Path program = findMySql();
        Path folder = Files.createTempDirectory("batchgate-mysql-");
        output(
                program.toString(),
                "--no-defaults",
                "--initialize-insecure",
                "--user=" + System.getProperty("user.name"),
                "--datadir=" + folder.resolve("data"));
        MariaDb mySql = new MariaDb(program, folder, Postgres.freePort(), List.of("--local-infile=1", "--mysqlx=off"));
        mySql.launch();
        return mySql;
    }

    /** The file in which MySQL keeps the key for passwords. */
    public Path publicKey() {
        return folder.resolve("data/public_key.pem");
    }

    /** Takes {@code STOP} or {@code CONT}. */
    public void signal(String signal) throws IOException {
        Signals.send(signal, server.toHandle());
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

    /** MariaDB installs a {@code mysqld} too. */
    private static Path findMySql() throws IOException {
        for (String place : (System.getenv("PATH") + File.pathSeparator + "/usr/sbin").split(File.pathSeparator, -1)) {
            Path program = Path.of(place, "mysqld");
            if (Files.isExecutable(program)
                    && !output(program.toString(), "--version").contains("MariaDB")) {
                return program;
            }
        }
        return abort("This test needs MySQL's mysqld, which is not installed");
    }

    private static String output(String... command) throws IOException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(List.of(command) + " failed: " + output);
        }
        return output;
    }

    private void launch() throws IOException {
        List<String> command = new ArrayList<>(List.of(
                program.toString(),
                "--no-defaults",
                "--user=" + System.getProperty("user.name"),
                "--datadir=" + folder.resolve("data"),
                "--socket=" + folder.resolve("socket"),
                // A server that starts deletes the temporary tables that it finds, even another server's.
                "--tmpdir=" + folder,
                "--bind-address=127.0.0.1",
                "--port=" + port,
                "--character-set-server=utf8mb4"));
        command.addAll(options);
        server = new ProcessBuilder(command)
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
