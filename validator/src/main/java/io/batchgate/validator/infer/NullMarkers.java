package io.batchgate.validator.infer;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** Chooses a feed's {@code nulls}. They hold for all columns, so one that may be a real text is not chosen. */
final class NullMarkers {
    static final Set<String> ZERO_DATES = Set.of("00000000", "0000-00-00", "0000-00-00 00:00:00");

    private static final Set<String> NEVER_TEXT = Set.of("\\N", "NULL", "null", "(null)");
    private static final Set<String> MAYBE_TEXT =
            Set.of("Null", "NA", "N/A", "n/a", "#N/A", "NaN", "None", "nil", "-", "--", "?", ".");

    private NullMarkers() {}

    static boolean isCommon(String value) {
        return NEVER_TEXT.contains(value) || MAYBE_TEXT.contains(value) || ZERO_DATES.contains(value);
    }

    /** Each column's guess assumes that all its spellings mean NULL. */
    static List<String> choose(List<ColumnProfile> columns, List<TypeGuess> guesses) {
        Set<String> chosen = new TreeSet<>();
        columns.forEach(column -> chosen.addAll(column.nullMarkers()));
        chosen.removeIf(spelling -> IntStream.range(0, columns.size())
                .noneMatch(at -> !guesses.get(at).type().isText()
                        && columns.get(at).nullMarkers().contains(spelling)));
        // A column that loses one of its spellings becomes text, which in turn rules out its others.
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int at = 0; at < columns.size(); at++) {
                Set<String> seen = columns.get(at).nullMarkers();
                if (guesses.get(at).type().isText() || !chosen.containsAll(seen)) {
                    changed |= chosen.removeIf(spelling -> seen.contains(spelling) && !NEVER_TEXT.contains(spelling));
                }
            }
        }
        return List.copyOf(chosen);
    }
}
