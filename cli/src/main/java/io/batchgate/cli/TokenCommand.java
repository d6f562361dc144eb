package io.batchgate.cli;

import io.batchgate.gateway.config.Token;
import picocli.CommandLine.Command;

@Command(name = "token")
final class TokenCommand extends HomeCommand {
    @Override
    public Integer call() {
        String token = Token.generate();
        out().printVerbatim("token: " + token);
        out().printVerbatim("token-hash: " + Token.hash(token));
        return ExitCode.SUCCESS;
    }
}
