package io.batchgate.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.batchgate.gateway.testing.TestHome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code batchgate serve} in a process of its own, which a test can kill. */
public record ServeProcess(Process process, int sftpPort, int consolePort, Path log) implements AutoCloseable {
    private static final Pattern READY = Pattern.compile("batchgate ready: sftp on .*:(\\d+), console on .*:(\\d+)\n");

    static List<String> command(TestHome home) {
        return command(home.home().folder());
    }

    static List<String> command(Path home) {
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx256m",
                "-Djava.io.tmpdir=" + home,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "serve",
                "--home",
                home.toString());
    }

    static ServeProcess start(TestHome home) throws IOException {
        return start(home, new ProcessBuilder(command(home)));
    }

    public static ServeProcess start(TestHome home, ProcessBuilder serve) throws IOException {
        home.write();
        Path log = Files.createTempFile(home.home().folder(), "serve", ".log");
        Process process =
                serve.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        await().atMost(Duration.ofMinutes(2))
                .until(() -> !process.isAlive()
                        || READY.matcher(Files.readString(log)).find());
        Matcher ready = READY.matcher(Files.readString(log));
        assertThat(ready.find()).as(Files.readString(log)).isTrue();
        return new ServeProcess(process, Integer.parseInt(ready.group(1)), Integer.parseInt(ready.group(2)), log);
    }

    /** Kills it as {@code kill -9} does, along with the commands that it started. */
    @Override
    public void close() {
        List<ProcessHandle> commands = process.descendants().toList();
        process.destroyForcibly().onExit().join();
        commands.forEach(ProcessHandle::destroyForcibly);
    }
}
