package io.batchgate.gateway.config;

import io.batchgate.message.Message;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A piece of YAML that knows where it was written. Values stay as typed, so {@code 01} and {@code NO} are text. */
sealed interface YamlNode {
    Position position();

    /** The node for plain strings, lists and maps, such as a key's default value. */
    static YamlNode of(Object value, Position position) {
        if (value instanceof List<?> items) {
            return new Sequence(
                    position, items.stream().map(item -> of(item, position)).toList());
        }
        if (value instanceof Map<?, ?> entries) {
            Map<String, Property> properties = new LinkedHashMap<>();
            entries.forEach((key, each) -> properties.put(key.toString(), new Property(position, of(each, position))));
            return new Mapping(position, properties);
        }
        return new Scalar(position, value.toString());
    }

    record Position(String file, int line) {
        SettingsException error(Message message) {
            return new SettingsException(Message.about(file + ":" + line, message));
        }
    }

    /** A key with nothing after it. */
    record Empty(Position position) implements YamlNode {}

    record Scalar(Position position, String text) implements YamlNode {}

    record Sequence(Position position, List<YamlNode> items) implements YamlNode {}

    record Mapping(Position position, Map<String, Property> properties) implements YamlNode {
        /** These keys laid over defaults: maps merge, and all else is replaced. */
        Mapping over(Mapping defaults) {
            Map<String, Property> merged = new LinkedHashMap<>(defaults.properties());
            properties.forEach((key, entry) -> merged.merge(key, entry, (below, above) -> {
                if (below.value() instanceof Mapping lower && above.value() instanceof Mapping upper) {
                    return new Property(above.keyPosition(), upper.over(lower));
                }
                return above;
            }));
            return new Mapping(position, merged);
        }
    }

    record Property(Position keyPosition, YamlNode value) {}
}
