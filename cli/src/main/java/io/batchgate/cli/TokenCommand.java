package io.batchgate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.security.SecureRandom;
import java.util.Base64;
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
        byte[] random = new byte[32];
        new SecureRandom().nextBytes(random);
        // The prefix tells the token from its hash, and lets a scanner for leaked secrets find it.
        String token = "bg_" + Base64.getUrlEncoder().withoutPadding().encodeToString(random);
        terminal.out().println("token: " + token);
        terminal.out().println("token-hash: " + Hashing.sha256().hashString(token, UTF_8));
        return ExitCode.SUCCESS;
    }
}
