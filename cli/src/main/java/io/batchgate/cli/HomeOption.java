package io.batchgate.cli;

import io.batchgate.gateway.config.Home;
import io.batchgate.gateway.config.SettingsReader;
import io.batchgate.gateway.service.queries.StatusQueries;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --home} option. */
final class HomeOption {
    @Option(
            names = "--home",
            paramLabel = "DIR",
            description = "The folder with batchgate.yaml. Default: BATCHGATE_HOME, else the current folder.")
    private @Nullable Path folder;

    Home home(Terminal terminal) {
        return new Home(folder != null ? folder : Path.of(terminal.environment().getOrDefault("BATCHGATE_HOME", "")));
    }

    SettingsReader settings(Terminal terminal) {
        return new SettingsReader(home(terminal), terminal.environment());
    }

    StatusQueries operations(Terminal terminal) {
        return new StatusQueries(settings(terminal), terminal.clock());
    }
}
