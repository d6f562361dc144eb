package io.batchgate.cli;

import io.batchgate.gateway.service.commands.Reload;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "reload")
final class ReloadCommand extends HomeCommand {
    @Mixin
    private ReasonOption reason;

    @Override
    public Integer call() throws IOException, InterruptedException {
        out().printLines("", Reload.ask(settings(), reason.actor(terminal()), clock()));
        return ExitCode.SUCCESS;
    }
}
