package io.batchgate.cli;

import io.batchgate.gateway.operations.Operations;
import io.batchgate.gateway.settings.Home;
import io.batchgate.gateway.settings.SettingsReader;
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

    Operations operations(Terminal terminal) {
        return new Operations(settings(terminal), terminal.clock());
    }
}
