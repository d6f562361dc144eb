package io.batchgate.cli;

import io.batchgate.message.Language;
import java.util.ListResourceBundle;
import java.util.ResourceBundle;

/**
 * The {@code usage} bundle, under the keys that picocli looks for. {@code usage.command.batchgate.wait} describes a
 * command, {@code usage.option.batchgate.wait.date} its option, and {@code usage.option.date} that option of any other
 * command. Headings and exit codes have picocli's own keys.
 */
final class HelpTexts extends ListResourceBundle {
    private static final String COMMAND = "usage.command.";
    private static final String OPTION = "usage.option.";

    private final ResourceBundle texts;

    HelpTexts(ResourceBundle texts) {
        this.texts = texts;
    }

    static ResourceBundle bundle(Language language) {
        return ResourceBundle.getBundle("io.batchgate.messages.usage", language.locale());
    }

    @Override
    protected Object[][] getContents() {
        return texts.keySet().stream()
                .map(key -> new Object[] {picocliKey(key), texts.getString(key)})
                .toArray(Object[][]::new);
    }

    private static String picocliKey(String key) {
        return key.startsWith(COMMAND) ? key.replace(COMMAND, "") + ".usage.description" : key.replace(OPTION, "");
    }
}
