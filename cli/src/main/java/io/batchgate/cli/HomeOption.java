package io.batchgate.cli;

import io.batchgate.gateway.config.Home;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The {@code --home} option. */
final class HomeOption {
    @Option(names = "--home", paramLabel = "DIR", scope = ScopeType.INHERIT)
    private @Nullable Path folder;

    Home home(Terminal terminal) {
        return new Home(folder != null ? folder : Path.of(terminal.environment().getOrDefault("BATCHGATE_HOME", "")));
    }
}
