package io.batchgate.cli;

import io.batchgate.gateway.config.Settings;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "check-config", description = "Checks the settings, and names the file and line of each fault.")
final class CheckConfigCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private HomeOption home;

    CheckConfigCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Settings settings = home.settings(terminal).all();
        terminal.out()
                .println("The settings in " + settings.home().folder() + " are good. Systems: "
                        + settings.systems().size() + ", databases: "
                        + settings.databases().size() + ", feeds: "
                        + settings.feeds().all().size() + ".");
        return ExitCode.SUCCESS;
    }
}
