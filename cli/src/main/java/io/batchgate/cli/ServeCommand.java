package io.batchgate.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "serve", description = "Runs the gateway. Prints 'batchgate ready' once every port listens.")
final class ServeCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private HomeOption home;

    ServeCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {

        Logging.showActivity();
        try (Service service = Service.start(home.settings(terminal), terminal.clock())) {
            service.runUntilStopped(terminal, service);
        }
        return ExitCode.SUCCESS;
    }
}
