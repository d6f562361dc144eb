package io.batchgate.cli;

import io.batchgate.gateway.service.commands.Reload;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "reload",
        description =
                "Applies the settings to the running gateway, and returns once they are in force. Bad settings leave the old ones in force.")
final class ReloadCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private HomeOption home;

    @Mixin
    private ReasonOption reason;

    ReloadCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        terminal.out().println(Reload.ask(home.settings(terminal), reason.actor(terminal), terminal.clock()));
        return ExitCode.SUCCESS;
    }
}
