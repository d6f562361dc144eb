package io.batchgate.message;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.MissingResourceException;
import java.util.ResourceBundle;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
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

    /** Each text is looked up and parsed once, since a rejects file can have millions of messages. */
    private static final Map<String, Template> PARSED = new ConcurrentHashMap<>();

    private record Template(String text, List<MatchResult> placeholders) {}

    private Bundles() {}

    static String render(Message.Coded message, Language language) {
        String code = message.code();
        List<String> arguments = new ArrayList<>();
        message.arguments().forEach(argument -> arguments.add(argument.render(language)));
        Template template;
        try {
            template = PARSED.computeIfAbsent(code + language.name(), key -> load(code, language));
        } catch (MissingResourceException e) {
            // A stored message must stay readable, whichever release wrote it.
            return arguments.isEmpty() ? code : code + " " + arguments;
        }
        if (code.startsWith(JOIN)) {
            return String.join(template.text(), arguments);
        }
        StringBuilder text = new StringBuilder();
        int done = 0;
        for (MatchResult placeholder : template.placeholders()) {
            text.append(template.text(), done, placeholder.start()).append(fill(placeholder, arguments));
            done = placeholder.end();
        }
        return text.append(template.text(), done, template.text().length()).toString();
    }

    private static Template load(String code, Language language) {
        String bundle = "io.batchgate.messages." + code.substring(0, Math.max(code.indexOf('.'), 0));
        String text = ResourceBundle.getBundle(bundle, language.locale()).getString(code);
        return new Template(text, PLACEHOLDER.matcher(text).results().toList());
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
