package io.batchgate.gateway.config;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A piece of YAML that knows where it was written. Values stay as typed, so {@code 01} and {@code NO} are text. */
sealed interface YamlNode {
    Position position();

    record Position(String file, int line) {
        SettingsException fault(String message) {
            return new SettingsException(file + ":" + line + ": " + message);
        }
    }

    /** A key with nothing after it. */
    record Absent(Position position) implements YamlNode {}

    record Text(Position position, String text) implements YamlNode {}

    record Items(Position position, List<YamlNode> items) implements YamlNode {}

    record Keys(Position position, Map<String, Entry> entries) implements YamlNode {
        /** These keys laid over defaults: maps merge, and all else is replaced. */
        Keys over(Keys defaults) {
            Map<String, Entry> merged = new LinkedHashMap<>(defaults.entries());
            entries.forEach((key, entry) -> merged.merge(key, entry, (below, above) -> {
                if (below.value() instanceof Keys lower && above.value() instanceof Keys upper) {
                    return new Entry(above.keyPosition(), upper.over(lower));
                }
                return above;
            }));
            return new Keys(position, merged);
        }
    }

    record Entry(Position keyPosition, YamlNode value) {}
}
