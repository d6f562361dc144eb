package io.batchgate.cli;

import io.batchgate.gateway.config.PasswordHash;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
        name = "hash-password",
        description = "Prints a password's hash, for a system's 'password-hash'. It asks, or reads standard input.")
final class HashPasswordCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Spec
    private CommandSpec spec;

    @Mixin
    @SuppressWarnings("UnusedVariable") // taken like everywhere, so that a script can always pass it
    private HomeOption home;

    HashPasswordCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        try {
            terminal.out().println(PasswordHash.of(terminal.readPassword()).text());
            return ExitCode.SUCCESS;
        } catch (IllegalArgumentException e) {
            throw new ParameterException(spec.commandLine(), e.getMessage());
        }
    }
}
