package io.batchgate.gateway.pipeline.triggers;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.message.Message;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs another program to its end, or to its time limit. */
final class ExternalCommand {
    private static final int KEPT_OUTPUT = 64 * 1024;
    private static final Duration GRACE = Duration.ofSeconds(5);

    private static final String MARK = "BATCHGATE_RUN";

    private ExternalCommand() {}

    /**
     * Runs a command and keeps the end of its output.
     *
     * @param output a new file, where the output gathers without a pipe that a left-over child could hold open
     */
    static Step.Attempt run(List<String> command, Path folder, Duration timeout, Path output, Clock clock)
            throws IOException {
        Instant started = clock.instant();
        String run = UUID.randomUUID().toString();
        Process process;
        try {
            ProcessBuilder builder = new ProcessBuilder(command);
            builder.environment().put(MARK, run);
            process = builder.directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(output.toFile())
                    .start();
        } catch (IOException e) {
            return new Step.Attempt(started, clock.instant(), null, Message.from(e));
        }
        // From here on the command may have done its work, so no fault may pass as one to retry.
        try {
            process.getOutputStream().close();
            if (process.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
                return new Step.Attempt(started, clock.instant(), process.exitValue(), Message.from(tail(output)));
            }
            endTree(process, run);
            return new Step.Attempt(
                    started,
                    clock.instant(),
                    null,
                    Message.lines(List.of(tail(output), Message.of("pipeline.timed-out"))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("the gateway stopped waiting for the command", e);
        }
    }

    private static void endTree(Process process, String run) throws InterruptedException {
        List<ProcessHandle> tree = processTree(process, run);
        tree.forEach(ProcessHandle::destroy);
        process.waitFor(GRACE.toMillis(), TimeUnit.MILLISECONDS);
        Stream.concat(tree.stream(), processTree(process, run).stream()).forEach(ProcessHandle::destroyForcibly);
    }

    private static List<ProcessHandle> processTree(Process process, String run) {
        return Stream.of(
                        Stream.of(process.toHandle()),
                        process.descendants(),
                        ProcessHandle.allProcesses().filter(other -> hasMark(other, run)))
                .flatMap(Function.identity())
                .toList();
    }

    /** A child whose parent has gone is no descendant any more, but on Linux its environment still shows the mark. */
    private static boolean hasMark(ProcessHandle other, String run) {
        try {
            return Files.readString(
                            Path.of("/proc", Long.toString(other.pid()), "environ"), StandardCharsets.ISO_8859_1)
                    .contains(MARK + "=" + run);
        } catch (IOException e) {
            return false;
        }
    }

    private static String tail(Path output) throws IOException {
        try (InputStream text = Files.newInputStream(output)) {
            text.skipNBytes(Math.max(0, Files.size(output) - KEPT_OUTPUT));
            return new String(text.readNBytes(KEPT_OUTPUT), UTF_8).replace('\0', ' ');
        }
    }
}
