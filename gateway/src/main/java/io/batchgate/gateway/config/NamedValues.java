package io.batchgate.gateway.config;

import io.batchgate.message.Message;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** A map whose keys the user chooses, such as the systems by their codes. A value is read only when it is asked for. */
record NamedValues<T>(Section section, ValueType<T> type, Message description) {
    Set<String> names() {
        return section.names();
    }

    T get(String name) {
        return section.get(new Key<>(name, type, description, type instanceof ValueType.SectionType ? Map.of() : null));
    }

    <R> Map<String, R> readAll(Function<String, R> reader) {
        Map<String, R> all = new TreeMap<>();
        names().forEach(name -> all.put(name, reader.apply(name)));
        return all;
    }

    /** Parses a name itself, and reports a wrong name at its line. */
    <R> R parseName(String name, Function<String, R> parser) {
        return section.at(name, () -> parser.apply(name));
    }

    SettingsException error(String name, Message message) {
        return section.position(name).error(message);
    }
}
