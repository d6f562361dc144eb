package io.batchgate.cli;

import io.batchgate.gateway.config.Token;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "token",
        description = "Prints a new token for the HTTPS port, and the 'token-hash' for its system's settings.")
final class TokenCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    @SuppressWarnings("UnusedVariable") // taken like everywhere, so that a script can always pass it
    private HomeOption home;

    TokenCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        String token = Token.generate();
        terminal.out().println("token: " + token);
        terminal.out().println("token-hash: " + Token.hash(token));
        return ExitCode.SUCCESS;
    }
}
