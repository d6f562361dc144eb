package io.batchgate.message;

import java.util.List;
import java.util.Map;
import java.util.MissingResourceException;
import java.util.ResourceBundle;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The texts of the codes, in {@code io/batchgate/messages/BUNDLE_LANGUAGE.properties}. In a text, <code>{0}</code> is the
 * first argument, and <code>{0|row|rows}</code> is a word in the singular or plural, as that argument demands. Nothing
 * needs an escape, as quotes and braces would in {@code MessageFormat}.
 */
final class Bundles {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{([0-9])(?:\\|([^|}]*)\\|([^|}]*))?}");

    /** The text of such a code is the separator between any number of arguments. */
    private static final String JOIN = "common.join.";

    /** Looking a bundle up costs more than filling in its text, and a rejects file can have millions of messages. */
    private static final Map<String, ResourceBundle> LOADED = new ConcurrentHashMap<>();

    private Bundles() {}

    static String render(Message.Coded message, Language language) {
        String code = message.code();
        List<String> arguments = message.arguments().stream()
                .map(argument -> argument.render(language))
                .toList();
        String text;
        try {
            String bundle = "io.batchgate.messages." + code.substring(0, Math.max(code.indexOf('.'), 0));
            text = LOADED.computeIfAbsent(
                            bundle + language.name(), key -> ResourceBundle.getBundle(bundle, language.locale()))
                    .getString(code);
        } catch (MissingResourceException e) {
            // A stored message must stay readable, whichever release wrote it.
            return arguments.isEmpty() ? code : code + " " + arguments;
        }
        return code.startsWith(JOIN)
                ? String.join(text, arguments)
                : PLACEHOLDER.matcher(text).replaceAll(found -> Matcher.quoteReplacement(fill(found, arguments)));
    }

    private static String fill(MatchResult placeholder, List<String> arguments) {
        int index = Integer.parseInt(placeholder.group(1));
        if (index >= arguments.size()) {
            return "?";
        }
        String argument = arguments.get(index);
        return placeholder.group(2) == null ? argument : placeholder.group(argument.equals("1") ? 2 : 3);
    }
}
