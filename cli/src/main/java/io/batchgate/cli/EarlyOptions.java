package io.batchgate.cli;

import io.batchgate.gateway.config.SettingsReader;
import io.batchgate.message.Language;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Unmatched;

/** The options that decide the language. They are read first, so that help and usage errors are in that language too. */
final class EarlyOptions {
    @Mixin
    private HomeOption home;

    @Option(names = "--language")
    private @Nullable Language language;

    @Unmatched
    private List<String> others = new ArrayList<>();

    /** Ignores errors, which the full parsing reports. */
    static EarlyOptions parse(String... arguments) {
        EarlyOptions options = new EarlyOptions();
        CommandLine line =
                new CommandLine(options).setExpandAtFiles(false).registerConverter(Language.class, Language::parse);
        line.getCommandSpec().parser().collectErrors(true);
        line.parseArgs(arguments);
        return options;
    }

    String commandName() {
        return others.isEmpty() ? "" : others.get(0);
    }

    Language language(Terminal terminal, boolean hasHome) {
        return Optional.ofNullable(language)
                .or(() -> hasHome
                        ? SettingsReader.languageOf(home.home(terminal), terminal.environment())
                        : Optional.empty())
                .orElse(Language.ENGLISH);
    }
}
