package io.batchgate.cli;

import java.io.PrintStream;
import java.lang.Character.UnicodeScript;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows of text in aligned columns. Numbers go to the right. */
final class Table {
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");
    private static final Set<UnicodeScript> WIDE =
            EnumSet.of(UnicodeScript.HAN, UnicodeScript.HIRAGANA, UnicodeScript.KATAKANA, UnicodeScript.HANGUL);

    private final List<List<String>> rows = new ArrayList<>();
    private final BitSet numeric = new BitSet();

    Table(String... headings) {
        this(List.of(headings));
    }

    Table(List<String> headings) {
        rows.add(headings.stream().map(Table::printable).toList());
    }

    /** Text from a file or a database, made unable to steer a terminal. */
    static String printable(String text) {
        return CONTROL.matcher(text)
                .replaceAll(found -> String.format("\\\\x%02x", found.group().codePointAt(0)));
    }

    void add(@Nullable Object... cells) {
        List<String> row = new ArrayList<>();
        for (Object cell : cells) {
            if (cell instanceof Number) {
                numeric.set(row.size());
            }
            row.add(cell instanceof BigDecimal exact ? exact.toPlainString() : printable(Objects.toString(cell, "")));
        }
        rows.add(row);
    }

    int size() {
        return rows.size() - 1;
    }

    void print(PrintStream out) {
        int[] widths = IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream()
                        .mapToInt(row -> width(row.get(column)))
                        .max()
                        .orElse(0))
                .toArray();
        for (List<String> row : rows) {
            StringJoiner line = new StringJoiner("  ");
            for (int column = 0; column < widths.length; column++) {
                String padding = " ".repeat(widths[column] - width(row.get(column)));
                line.add(numeric.get(column) ? padding + row.get(column) : row.get(column) + padding);
            }
            out.println(line.toString().stripTrailing());
        }
    }

    private static int width(String text) {
        return text.codePoints().map(point -> isWide(point) ? 2 : 1).sum();
    }

    private static boolean isWide(int point) {
        return (point >= 0x3000 && point <= 0x303F)
                || (point >= 0xFF01 && point <= 0xFF60)
                || (point > 0x1000 && WIDE.contains(UnicodeScript.of(point)));
    }
}
