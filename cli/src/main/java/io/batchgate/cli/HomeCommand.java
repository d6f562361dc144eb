package io.batchgate.cli;

import io.batchgate.gateway.config.Home;
import io.batchgate.gateway.config.SettingsReader;
import io.batchgate.gateway.service.queries.StatusQueries;
import io.batchgate.message.InvalidValueException;
import io.batchgate.message.Message;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;

/** A command that takes {@code --home}, also if it needs no home, so that a script can always pass the option. */
abstract class HomeCommand implements Callable<Integer> {
    @ParentCommand
    private Main main;

    @Mixin
    private HomeOption home;

    final Terminal terminal() {
        return main.terminal();
    }

    final Output out() {
        return terminal().out();
    }

    final Clock clock() {
        return terminal().clock();
    }

    final Home home() {
        return home.home(terminal());
    }

    final SettingsReader settings() {
        return new SettingsReader(home(), terminal().environment());
    }

    final StatusQueries queries() {
        return new StatusQueries(settings(), clock());
    }

    static void requireFile(Path file) {
        if (!Files.isRegularFile(file)) {
            throw new InvalidValueException(Message.of("cli.no-file", file));
        }
    }
}
