package io.batchgate.gateway.config;

import io.batchgate.gateway.config.YamlNode.Position;
import io.batchgate.naming.Parts;
import io.batchgate.validator.layout.LayoutException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A map of settings, read key by key. Every fault that it throws names the file and line. */
final class Section {
    private static final Pattern TORN_DECIMAL = Pattern.compile("[0-9]+\\)");

    private final YamlNode.Keys keys;
    private final UnaryOperator<String> expansion;

    /** Takes {@code expansion} as what is done to each value before it is read. */
    Section(YamlNode.Keys keys, UnaryOperator<String> expansion) {
        this.keys = keys;
        this.expansion = expansion;
    }

    /** Refuses any other key. It goes first, so that a misspelt key is not reported as a missing one. */
    Section allow(String... known) {
        return allow(List.of(known));
    }

    Section allow(List<String> known) {
        for (String key : names()) {
            if (TORN_DECIMAL.matcher(key).matches()) {
                throw fault(key, "inside { }, a type with a comma needs quotes, as in \"decimal(18,2)\"");
            }
            if (!known.contains(key)) {
                throw fault(key, "unknown key " + Parts.quote(key) + Suggestions.hint(key, known));
            }
        }
        return this;
    }

    Set<String> names() {
        return keys.entries().keySet();
    }

    boolean has(String key) {
        return value(key) != null;
    }

    boolean isText(String key) {
        return value(key) instanceof YamlNode.Text;
    }

    /** The parser says what is wrong by an IllegalArgumentException. */
    <T> Optional<T> optional(String key, Function<String, T> parser) {
        return Optional.ofNullable(value(key)).map(value -> parse(key, value, parser));
    }

    <T> T required(String key, Function<String, T> parser) {
        return optional(key, parser)
                .orElseThrow(() -> fault(
                        key,
                        "'" + key
                                + (names().contains(key)
                                        ? "' has no value"
                                        : names().isEmpty() ? "' is missing, as is everything else" : "' is missing")));
    }

    @Nullable
    String text(String key) {
        return optional(key, Function.identity()).orElse(null);
    }

    boolean flag(String key) {
        return optional(key, Values::flag).orElse(false);
    }

    <T> List<T> list(String key, Function<String, T> parser) {
        return items(key).stream().map(item -> parse(key, item, parser)).toList();
    }

    /** The map under this key; a missing one is empty. */
    Section section(String key) {
        YamlNode value = value(key);
        return asSection(key, value == null ? new YamlNode.Keys(position(key), Map.of()) : value);
    }

    List<Section> sections(String key) {
        return items(key).stream().map(item -> asSection(key, item)).toList();
    }

    /** A key that is itself a name, such as a system's code. */
    <T> T name(String key, Function<String, T> parser) {
        try {
            return parser.apply(key);
        } catch (IllegalArgumentException e) {
            throw fault(key, String.valueOf(e.getMessage()));
        }
    }

    SettingsException fault(String key, String message) {
        return position(key).fault(message);
    }

    /** The values under these keys as plain strings, lists and maps, with the expansion done. */
    Map<String, Object> plain(Collection<String> wanted) {
        Map<String, Object> plain = new LinkedHashMap<>();
        for (String key : wanted) {
            YamlNode value = value(key);
            if (value != null) {
                plain.put(key, plain(key, value));
            }
        }
        return plain;
    }

    /** Builds a part of a layout, which says what is wrong by naming one of this section's keys. */
    <T> T located(Supplier<T> construction) {
        try {
            return construction.get();
        } catch (LayoutException e) {
            throw fault(e.key(), e.key() + ": " + e.getMessage());
        }
    }

    private Object plain(String key, YamlNode value) {
        if (value instanceof YamlNode.Keys inner) {
            return asSection(key, inner).plain(inner.entries().keySet());
        }
        if (value instanceof YamlNode.Items list) {
            return list.items().stream().map(item -> plain(key, item)).toList();
        }
        return parse(key, value, Function.identity());
    }

    private Position position(String key) {
        YamlNode.Entry entry = keys.entries().get(key);
        return entry == null ? keys.position() : entry.keyPosition();
    }

    private @Nullable YamlNode value(String key) {
        YamlNode.Entry entry = keys.entries().get(key);
        return entry == null || entry.value() instanceof YamlNode.Absent ? null : entry.value();
    }

    private List<YamlNode> items(String key) {
        YamlNode value = value(key);
        if (value == null) {
            return List.of();
        }
        if (value instanceof YamlNode.Items list) {
            return list.items();
        }
        throw fault(key, key + ": expected a list, such as [a, b]");
    }

    private Section asSection(String key, YamlNode value) {
        if (value instanceof YamlNode.Keys inner) {
            return new Section(inner, expansion);
        }
        throw value.position().fault(key + ": expected keys and values, such as { key: value }");
    }

    private <T> T parse(String key, YamlNode value, Function<String, T> parser) {
        if (!(value instanceof YamlNode.Text text)) {
            throw value.position().fault(key + ": expected one value; put quotes around text with {, [ or ': '");
        }
        try {
            return parser.apply(expansion.apply(text.text()));
        } catch (IllegalArgumentException e) {
            throw value.position().fault(key + ": " + e.getMessage());
        }
    }
}
