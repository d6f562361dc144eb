package io.batchgate.gateway.triggers;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.gateway.ledger.Step;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs another program to its end, or to its time limit. */
final class ExternalCommand {
    private static final int KEPT_OUTPUT = 64 * 1024;
    private static final Duration GRACE = Duration.ofSeconds(5);

    private ExternalCommand() {}

    /**
     * Runs a command and keeps the end of its output.
     *
     * @param output a new file, where the output gathers without a pipe that a left-over child could hold open
     */
    static Step.Attempt run(List<String> command, Path folder, Duration timeout, Path output, Clock clock)
            throws IOException {
        Instant started = clock.instant();
        Process process;
        try {
            process = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(output.toFile())
                    .start();
        } catch (IOException e) {
            return new Step.Attempt(started, clock.instant(), null, String.valueOf(e.getMessage()));
        }
        // From here on the command may have done its work, so no fault may pass as one to retry.
        try {
            process.getOutputStream().close();
            if (process.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
                return new Step.Attempt(started, clock.instant(), process.exitValue(), tail(output));
            }
            endTree(process);
            return new Step.Attempt(started, clock.instant(), null, tail(output) + "\n(ended at its timeout)");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("the gateway stopped waiting for the command", e);
        }
    }

    private static void endTree(Process process) throws InterruptedException {
        List<ProcessHandle> tree = Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .toList();
        tree.forEach(ProcessHandle::destroy);
        process.waitFor(GRACE.toMillis(), TimeUnit.MILLISECONDS);
        tree.stream()
                .flatMap(member -> Stream.concat(Stream.of(member), member.descendants()))
                .toList()
                .forEach(ProcessHandle::destroyForcibly);
    }

    private static String tail(Path output) throws IOException {
        try (InputStream text = Files.newInputStream(output)) {
            text.skipNBytes(Math.max(0, Files.size(output) - KEPT_OUTPUT));
            return new String(text.readNBytes(KEPT_OUTPUT), UTF_8).replace('\0', ' ');
        }
    }
}
