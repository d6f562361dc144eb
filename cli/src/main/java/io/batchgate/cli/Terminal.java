package io.batchgate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.batchgate.message.InvalidValueException;
import io.batchgate.message.Language;
import io.batchgate.message.Message;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Clock;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A command's streams, environment and clock. The streams write UTF-8. */
record Terminal(
        InputStream in, Output out, Output err, Map<String, String> environment, Clock clock, boolean interactive) {
    @SuppressWarnings("SystemConsoleNull") // Java 17 has no console unless there is a terminal
    static Terminal ofProcess() {
        OutputStream out = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16);
        return of(System.in, out, new FileOutputStream(FileDescriptor.err), System.getenv(), System.console() != null);
    }

    static Terminal of(
            InputStream in, OutputStream out, OutputStream err, Map<String, String> environment, boolean interactive) {
        Output buffered = new Output(new PrintStream(out, false, UTF_8), Language.ENGLISH);
        Output flushing = new Output(new PrintStream(err, true, UTF_8), Language.ENGLISH);
        return new Terminal(in, buffered, flushing, environment, Clock.systemUTC(), interactive);
    }

    Terminal withLanguage(Language language) {
        Output newOut = new Output(out.stream(), language);
        Output newErr = new Output(err.stream(), language);
        return new Terminal(in, newOut, newErr, environment, clock, interactive);
    }

    Language language() {
        return out.language();
    }

    void printError(Message message) {
        err.printLines("batchgate: ", message);
    }

    /** Asks twice, or reads a line from standard input. */
    String readPassword() throws IOException {
        if (!interactive) {
            return Objects.requireNonNullElse(new BufferedReader(new InputStreamReader(in, UTF_8)).readLine(), "");
        }
        char[] password = ask(Message.of("cli.password.prompt"));
        if (password == null || !Arrays.equals(password, ask(Message.of("cli.password.prompt-again")))) {
            throw new InvalidValueException(Message.of("cli.password.differs"));
        }
        return new String(password);
    }

    private char @Nullable [] ask(Message prompt) {
        return requireNonNull(System.console()).readPassword("%s ", out.render(prompt));
    }
}
