package io.batchgate.weeks.story;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A row of a file or table, as text. A column that is absent is NULL, which is written as empty text. */
public record Row(Map<String, String> values) {
    public static final Row EMPTY = new Row(Map.of());

    public String get(String column) {
        return values.getOrDefault(column, "");
    }

    public Row with(String column, String value) {
        Map<String, String> changed = new TreeMap<>(values);
        changed.put(column, value);
        changed.remove(column, "");
        return new Row(changed);
    }

    /** Takes these columns from the other row. */
    public Row with(Collection<String> columns, Row other) {
        Row row = this;
        for (String column : columns) {
            row = row.with(column, other.get(column));
        }
        return row;
    }

    public boolean agrees(Collection<String> columns, Row other) {
        return columns.stream().allMatch(column -> get(column).equals(other.get(column)));
    }

    public String line(List<String> columns) {
        return columns.stream().map(this::get).collect(Collectors.joining("|"));
    }

    @Override
    public String toString() {
        return values.toString();
    }
}
