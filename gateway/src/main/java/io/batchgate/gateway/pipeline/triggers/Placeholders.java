package io.batchgate.gateway.pipeline.triggers;

import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills <code>{name}</code> into a command or request. What is filled in is never read again, and no shell sees it. */
public record Placeholders(Map<String, String> values) {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{([a-z-]+)}");

    String fill(String text) {
        return fill(text, UnaryOperator.identity());
    }

    /** Takes {@code escape} as what keeps a value text in this place. */
    String fill(String text, UnaryOperator<String> escape) {
        return PLACEHOLDER.matcher(text).replaceAll(found -> {
            String value = values.get(found.group(1));
            return Matcher.quoteReplacement(value == null ? found.group() : escape.apply(value));
        });
    }
}
