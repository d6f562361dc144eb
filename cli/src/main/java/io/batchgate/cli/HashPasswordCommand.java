package io.batchgate.cli;

import io.batchgate.gateway.config.PasswordHash;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(name = "hash-password")
final class HashPasswordCommand extends HomeCommand {
    @Override
    public Integer call() throws IOException {
        out().printVerbatim(PasswordHash.of(terminal().readPassword()).text());
        return ExitCode.SUCCESS;
    }
}
