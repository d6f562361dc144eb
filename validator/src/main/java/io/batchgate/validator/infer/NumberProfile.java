package io.batchgate.validator.infer;

import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.layout.NumberStyle;
import io.batchgate.validator.value.NumberDecoder;
import io.batchgate.validator.value.StyledNumberDecoder;
import io.batchgate.validator.value.ValueDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The styles in which all of a column's values so far are numbers, and how large those are. */
final class NumberProfile {
    /** The plainest first. */
    static final List<NumberStyle> STYLES = Stream.of(".", ",")
            .flatMap(mark -> Stream.of(null, mark.equals(".") ? "," : ".", "'", " ")
                    .map(grouping -> new NumberStyle(mark, grouping)))
            .toList();

    private static final int MOST_DIGITS = 38;
    private static final int USUAL_DIGITS = 18;
    private static final int SPARE_DIGITS = 4;
    private static final int LONGEST_COUNT = 9;
    private static final int LONGEST_IN_INTEGER = 6;
    private static final ValueDecoder ANY = NumberDecoder.decimal("decimal", MOST_DIGITS, 0);

    private final List<Reading> readings =
            new ArrayList<>(STYLES.stream().map(Reading::new).toList());
    private boolean punctuated;

    private static final class Reading {
        private final NumberStyle style;
        private final StyledNumberDecoder decoder;
        private int whole;
        private int scale;
        private boolean looksLikeCode;

        Reading(NumberStyle style) {
            this.style = style;
            this.decoder = new StyledNumberDecoder(ANY, style.decimalMark(), style.grouping());
        }

        boolean add(String value, boolean bare) {
            String plain = bare ? value : decoder.plainSpelling(value);
            if (plain == null || (!bare && NumberDecoder.exact(plain) == null)) {
                return false;
            }
            int first = plain.charAt(0) == '-' || plain.charAt(0) == '+' ? 1 : 0;
            int point = plain.indexOf('.');
            int digits = (point < 0 ? plain.length() : point) - first;
            // Hosts pad amounts with zeros, as in 000012.50, but 01.10 is a code.
            boolean padded = digits > 1 && plain.charAt(first) == '0' && (point < 0 || digits < 4);
            looksLikeCode |= padded || (point < 0 && plain.charAt(0) == '+');
            whole = Math.max(whole, digits);
            scale = Math.max(scale, point < 0 ? 0 : plain.length() - point - 1);
            return true;
        }
    }

    void add(String value) {
        if (!readings.isEmpty()) {
            boolean bare = value.chars()
                    .skip(value.length() > 1 && "+-".indexOf(value.charAt(0)) >= 0 ? 1 : 0)
                    .allMatch(each -> each >= '0' && each <= '9');
            punctuated |= !bare;
            readings.removeIf(reading -> !reading.add(value, bare));
        }
    }

    /** The styles that the column speaks for. Groups apart by spaces alone may as well be a phone number. */
    List<NumberStyle> styles() {
        return readings.stream()
                .filter(reading -> !reading.looksLikeCode
                        && !(punctuated && reading.scale == 0 && " ".equals(reading.style.grouping())))
                .map(reading -> reading.style)
                .toList();
    }

    /** The one decimal mark with which the values can be read, if they say. */
    Optional<String> decimalMark() {
        List<String> marks =
                styles().stream().map(NumberStyle::decimalMark).distinct().toList();
        return marks.size() == 1 ? Optional.of(marks.get(0)) : Optional.empty();
    }

    /** Whether the values have no decimal mark and no grouping. */
    boolean isBare() {
        return !punctuated;
    }

    /** Empty if the values are no numbers in this style, or are better kept as text. */
    Optional<TypeGuess> guess(NumberStyle style, boolean isAmount) {
        return readings.stream()
                .filter(reading -> reading.style.equals(style) && styles().contains(style))
                .filter(reading -> reading.whole + reading.scale <= MOST_DIGITS)
                .filter(reading -> punctuated || isAmount || reading.whole <= LONGEST_COUNT)
                .findFirst()
                .map(reading -> typeOf(reading, isAmount));
    }

    private TypeGuess typeOf(Reading reading, boolean isAmount) {
        if (!punctuated && !isAmount) {
            return TypeGuess.of(reading.whole <= LONGEST_IN_INTEGER ? ColumnType.Kind.INTEGER : ColumnType.Kind.BIGINT);
        }
        int precision = Math.min(MOST_DIGITS, Math.max(USUAL_DIGITS, reading.whole + reading.scale + SPARE_DIGITS));
        return new TypeGuess(
                new ColumnType(ColumnType.Kind.DECIMAL, precision, reading.scale),
                null,
                reading.scale == 0 ? "the sample has no decimals here; raise the scale if other files may" : null);
    }
}
