package io.batchgate.gateway.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** What a program printed, on both of its streams, and its exit code. */
public record Run(int exitCode, String output) {
    public static Run of(String input, List<String> command) throws IOException, InterruptedException {
        Path output = Files.createTempFile("batchgate-test", null);
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            try (OutputStream in = process.getOutputStream()) {
                in.write(input.getBytes(UTF_8));
            }
            assertThat(process.waitFor(2, TimeUnit.MINUTES))
                    .as("%s ends", command)
                    .isTrue();
            return new Run(process.exitValue(), new String(Files.readAllBytes(output), UTF_8));
        } finally {
            process.destroyForcibly();
            Files.delete(output);
        }
    }

    public static String successfully(String input, List<String> command) throws IOException, InterruptedException {
        Run run = of(input, command);
        assertThat(run.exitCode()).as("%s: %s", command, run.output()).isZero();
        return run.output();
    }
}
