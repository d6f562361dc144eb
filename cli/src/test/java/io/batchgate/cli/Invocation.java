package io.batchgate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.Map;

/** One run of the command in the test's process. */
record Invocation(int exitCode, String out, String err) {
    static Invocation of(Path home, String input, String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = Terminal.of(
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                out,
                err,
                Map.of("BATCHGATE_HOME", home.toString()),
                false);
        int exitCode = Main.execute(terminal, arguments);
        return new Invocation(exitCode, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** Standard output, of a run that must have this exit code. */
    String out(int expected) {
        assertThat(exitCode).as("%s", this).isEqualTo(expected);
        assertThat(err).doesNotContain("\tat ");
        return out;
    }

    String err(int expected) {
        out(expected);
        return err;
    }
}
