package io.batchgate.validator.layout;

import io.batchgate.message.Message;
import io.batchgate.validator.problem.Wording;
import io.batchgate.validator.value.CodeListDecoder;
import io.batchgate.validator.value.ValueDecoder;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * A test of a row: each of these columns has one of its values. Values are spelled as in settings, and compared as typed, so
 * {@code 01} is the integer {@code 1}. NULL meets no condition, and neither does a column that the rows lack.
 */
public record RowCondition(Map<String, List<String>> values) {
    public RowCondition {
        Map<String, List<String>> sorted = new TreeMap<>();
        values.forEach((column, each) -> sorted.put(column, List.copyOf(new TreeSet<>(each))));
        values = Collections.unmodifiableMap(sorted);
    }

    /** Throws an IllegalArgumentException if the column cannot have this value. */
    public static void check(Column column, String value) {
        ValueDecoder typed = column.type().decoder(ReadingRules.CURRENT);
        ValueDecoder decoder = column.values().isEmpty() ? typed : new CodeListDecoder(typed, column.values());
        if (!decoder.accepts(value)) {
            throw new LayoutException(column.name(), decoder.explain(value, Message.from(Wording.quoted(value))));
        }
    }
}
