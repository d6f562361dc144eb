package io.batchgate.benchmark;

import com.google.common.io.Closer;
import io.batchgate.cli.ServeProcess;
import io.batchgate.gateway.testing.Run;
import io.batchgate.gateway.testing.TestHome;
import io.batchgate.loader.testing.Postgres;
import io.batchgate.naming.Parts;
import io.batchgate.transfer.endpoint.EndpointSettings;
import io.batchgate.transfer.testing.OpenSsh;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import org.apache.commons.io.file.PathUtils;

/** A scratch folder, and the servers that one part of the benchmark has started in it. */
final class Rig implements Closeable {
    static final String LAUNCHER = Path.of("batchgate").toAbsolutePath().toString();

    private final Closer started = Closer.create();
    private final Path root = Files.createTempDirectory("batchgate-benchmark");

    Rig() throws IOException {
        started.register(() -> PathUtils.deleteDirectory(root));
    }

    /** Where an SFTP server listens, and how to log in. */
    record Sftp(int port, String login, Path key) {
        /** Runs OpenSSH's client, with its default options, on a batch of commands. */
        void run(String batch) throws IOException, InterruptedException {
            Run.successfully(batch, command());
        }

        /** Uses a temporary name, so the gateway cannot check or load the file before the clock starts. */
        void putAndRename(Path file, String remote) throws IOException, InterruptedException {
            run("put %1$s %2$s.tmp\nrename %2$s.tmp %2$s".formatted(file, remote));
        }

        List<String> command() {
            return List.of(
                    "sftp",
                    "-q",
                    "-b",
                    "-",
                    "-F",
                    "/dev/null",
                    "-oStrictHostKeyChecking=no",
                    "-oUserKnownHostsFile=/dev/null",
                    "-oIdentitiesOnly=yes",
                    "-i",
                    key.toString(),
                    "-P",
                    Integer.toString(port),
                    login + "@127.0.0.1");
        }
    }

    Path folder() throws IOException {
        return Files.createTempDirectory(root, "");
    }

    Path file(String content) throws IOException {
        return Files.writeString(folder().resolve("file"), content);
    }

    Postgres postgres() {
        Postgres postgres = Postgres.startDurable();
        started.register(postgres::close);
        return postgres;
    }

    /** Starts {@code batchgate serve} with these Java options, and gives CBS's way in. */
    Sftp serve(TestHome home, String javaOptions) throws IOException {
        return new Sftp(start(home, javaOptions).sftpPort(), "CBS", home.key("CBS"));
    }

    ServeProcess start(TestHome home, String javaOptions) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                LAUNCHER, "serve", "--home", home.home().folder().toString());
        builder.environment().merge("JAVA_OPTS", javaOptions, (given, own) -> given + " " + own);
        ServeProcess serve = ServeProcess.start(home, builder);
        started.register(() -> {
            serve.process().destroy();
            serve.process().onExit().join();
        });
        return serve;
    }

    /** Starts a stock OpenSSH server for the current user. */
    Sftp openSsh() throws IOException {
        EndpointSettings settings = partner().settings();
        return new Sftp(settings.url().getPort(), settings.url().getUserInfo(), settings.key());
    }

    OpenSsh partner() throws IOException {
        return started.register(OpenSsh.start());
    }

    /** The file of the feed ACCOUNT for the day with this number. */
    static String path(int day) {
        return "CBS/%1$s/EDW/CBS_ACCOUNT_%1$s_ALL_D.txt".formatted(Parts.format(LocalDate.ofEpochDay(day)));
    }

    /** The commands that send a file and then the control file beside it. */
    static String drop(Path file, String remote) {
        return "put %1$s %2$s\nput %1$s.ok %2$s.ok\n".formatted(file, remote);
    }

    @Override
    public void close() throws IOException {
        started.close();
    }
}
