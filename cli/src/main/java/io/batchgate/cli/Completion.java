package io.batchgate.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.AutoComplete;

/** Writes the completion script for bash and zsh, when the archive is built. */
public final class Completion {
    private Completion() {}

    public static void main(String[] arguments) throws IOException {
        Files.writeString(Path.of(arguments[0]), AutoComplete.bash("batchgate", Main.commands(Terminal.ofProcess())));
    }
}
