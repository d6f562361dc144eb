package io.batchgate.cli;

import com.google.common.base.Splitter;
import io.batchgate.message.Message;
import java.lang.Character.UnicodeScript;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Rows of text in aligned columns. Numbers go to the right. */
final class TextTable {
    private static final Set<UnicodeScript> WIDE =
            EnumSet.of(UnicodeScript.HAN, UnicodeScript.HIRAGANA, UnicodeScript.KATAKANA, UnicodeScript.HANGUL);

    private final Output out;
    private final List<List<String>> rows = new ArrayList<>();
    private final BitSet numeric = new BitSet();

    /** The message has the headings, separated by commas. */
    TextTable(Output out, Message headings) {
        this(out, Splitter.on(',').splitToList(out.render(headings)));
    }

    TextTable(Output out, List<String> headings) {
        this.out = out;
        rows.add(headings.stream().map(out::render).toList());
    }

    void add(@Nullable Object... cells) {
        List<String> row = new ArrayList<>();
        for (Object cell : cells) {
            if (cell instanceof Number) {
                numeric.set(row.size());
            }
            row.add(cell instanceof BigDecimal exact ? exact.toPlainString() : out.render(cell == null ? "" : cell));
        }
        rows.add(row);
    }

    int size() {
        return rows.size() - 1;
    }

    void print() {
        int[] widths = new int[rows.get(0).size()];
        for (List<String> row : rows) {
            Arrays.setAll(widths, column -> Math.max(widths[column], width(row.get(column))));
        }
        for (List<String> row : rows) {
            StringJoiner line = new StringJoiner("  ");
            for (int column = 0; column < widths.length; column++) {
                String padding = " ".repeat(widths[column] - width(row.get(column)));
                line.add(numeric.get(column) ? padding + row.get(column) : row.get(column) + padding);
            }
            out.printVerbatim(line.toString().stripTrailing());
        }
    }

    /** The columns that the text takes on a terminal. */
    static int width(String text) {
        return text.codePoints().map(point -> isWide(point) ? 2 : 1).sum();
    }

    private static boolean isWide(int point) {
        return (point >= 0x3000 && point <= 0x303F)
                || (point >= 0xFF01 && point <= 0xFF60)
                || (point > 0x1000 && WIDE.contains(UnicodeScript.of(point)));
    }
}
