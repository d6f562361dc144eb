package io.batchgate.validator.infer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.validator.layout.Column;
import java.util.HashSet;
import java.util.Set;

/** Makes good and distinct column names of headings. */
public final class ColumnNames {
    /** Leaves room for a number within the 63 bytes of a name. */
    private static final int LONGEST_STEM = 58;

    private final Set<String> taken = new HashSet<>(Column.RESERVED);
    private int count;

    /** The next column's name. An empty heading gives one by its position. */
    public String next(String heading) {
        count++;
        String stem = Column.fold(heading);
        if (!stem.matches("[\\p{L}\\p{M}\\p{N}_]+")) {
            stem = stem.replaceAll("[^\\p{L}\\p{M}\\p{N}]+", "_").replaceAll("^_|_$", "");
        }
        if (stem.isEmpty() || Character.isDigit(stem.charAt(0))) {
            stem = "column_" + (stem.isEmpty() ? String.valueOf(count) : stem);
        }
        String name = shortened(stem, Column.MAX_NAME_LENGTH);
        for (int number = 2; !taken.add(name); number++) {
            name = shortened(stem, LONGEST_STEM) + "_" + number;
        }
        return name;
    }

    private static String shortened(String name, int bytes) {
        String kept =
                name.substring(0, name.offsetByCodePoints(0, Math.min(bytes, name.codePointCount(0, name.length()))));
        while (kept.getBytes(UTF_8).length > bytes) {
            kept = kept.substring(0, kept.offsetByCodePoints(kept.length(), -1));
        }
        return kept;
    }
}
