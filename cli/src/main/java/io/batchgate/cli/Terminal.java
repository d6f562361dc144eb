package io.batchgate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.time.Clock;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;

/** What a command has of the world outside. Its streams write UTF-8. */
record Terminal(
        InputStream in,
        PrintStream out,
        PrintStream err,
        Map<String, String> environment,
        Clock clock,
        boolean interactive) {
    /** Asks twice, or reads a line from standard input. It says by an IllegalArgumentException that the two differ. */
    String readPassword() throws IOException {
        if (!interactive) {
            return Objects.requireNonNullElse(new BufferedReader(new InputStreamReader(in, UTF_8)).readLine(), "");
        }
        var console = requireNonNull(System.console());
        char[] password = console.readPassword("Password: ");
        if (password == null || !Arrays.equals(password, console.readPassword("Again: "))) {
            throw new IllegalArgumentException("the two passwords differ");
        }
        return new String(password);
    }

    @SuppressWarnings("SystemConsoleNull") // Java 17 has no console unless there is a terminal
    static Terminal ofProcess() {
        return new Terminal(
                System.in,
                new PrintStream(
                        new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16), false, UTF_8),
                new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8),
                System.getenv(),
                Clock.systemUTC(),
                System.console() != null);
    }
}
