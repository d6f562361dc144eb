package io.batchgate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.message.Language;
import java.util.List;
import java.util.ListResourceBundle;
import java.util.ResourceBundle;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import picocli.CommandLine;

class HelpTextsTest {
    @ParameterizedTest
    @EnumSource(Language.class)
    void everyCommandOptionAndParameterHasAText(Language language) {
        String text = language == Language.CHINESE ? ".*\\p{IsHan}.*" : "\\p{ASCII}+";
        List<CommandLine> commands = withSubcommands(
                        Main.commands(Terminal.ofProcess(), "--language", language.toString()))
                .toList();

        assertThat(commands).hasSizeGreaterThan(30).allSatisfy(command -> {
            String name = command.getCommandSpec().qualifiedName(".");
            assertThat(command.getCommandSpec().usageMessage().description())
                    .containsExactly(HelpTexts.bundle(language).getString("usage.command." + name));
            assertThat(command.getCommandSpec().args())
                    .allSatisfy(argument -> assertThat(String.join("", argument.description()))
                            .as("%s %s", name, argument)
                            .matches(text));
        });
    }

    @Test
    void everyTextIsShown() {
        ResourceBundle texts = HelpTexts.bundle(Language.ENGLISH);
        ResourceBundle marked = new ListResourceBundle() {
            @Override
            protected Object[][] getContents() {
                return texts.keySet().stream()
                        .map(key -> new Object[] {key, texts.getString(key) + "<" + key + ">"})
                        .toArray(Object[][]::new);
            }
        };
        CommandLine root = Main.commands(Terminal.ofProcess())
                .setResourceBundle(new HelpTexts(marked))
                .setUsageHelpWidth(1000);
        String help = withSubcommands(root).map(CommandLine::getUsageMessage).collect(Collectors.joining());

        assertThat(texts.keySet())
                .filteredOn(key -> !help.contains("<" + key + ">"))
                .isEmpty();
    }

    private static Stream<CommandLine> withSubcommands(CommandLine command) {
        return Stream.concat(
                Stream.of(command), command.getSubcommands().values().stream().flatMap(HelpTextsTest::withSubcommands));
    }
}
