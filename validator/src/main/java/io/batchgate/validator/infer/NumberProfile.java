package io.batchgate.validator.infer;

import static io.batchgate.validator.layout.ColumnType.MAX_DIGITS;

import io.batchgate.message.Message;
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

    private static final int USUAL_DIGITS = 18;
    private static final int SPARE_DIGITS = 4;
    private static final int LONGEST_COUNT = 9;
    private static final int LONGEST_IN_INTEGER = 6;
    private static final ValueDecoder ANY = NumberDecoder.decimal("decimal", MAX_DIGITS, 0);

    private final List<StyleProfile> profiles =
            new ArrayList<>(STYLES.stream().map(StyleProfile::new).toList());
    private boolean punctuated;

    private static final class StyleProfile {
        private final NumberStyle style;
        private final StyledNumberDecoder decoder;
        private int whole;
        private int scale;
        private boolean looksLikeCode;

        StyleProfile(NumberStyle style) {
            this.style = style;
            this.decoder = new StyledNumberDecoder(ANY, style.decimalMark(), style.grouping());
        }

        boolean add(String value, boolean bare) {
            String plain = bare ? value : decoder.normalized(value);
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
        if (!profiles.isEmpty()) {
            boolean bare = value.chars()
                    .skip(value.length() > 1 && "+-".indexOf(value.charAt(0)) >= 0 ? 1 : 0)
                    .allMatch(each -> each >= '0' && each <= '9');
            punctuated |= !bare;
            profiles.removeIf(profile -> !profile.add(value, bare));
        }
    }

    /** The styles that the column suggests. Groups separated by spaces alone may as well be a phone number. */
    List<NumberStyle> styles() {
        return profiles.stream()
                .filter(profile -> !profile.looksLikeCode
                        && !(punctuated && profile.scale == 0 && " ".equals(profile.style.grouping())))
                .map(profile -> profile.style)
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

    /** Empty if the values are not numbers in this style, or are better kept as text. */
    Optional<TypeGuess> guess(NumberStyle style, boolean isAmount) {
        return profiles.stream()
                .filter(profile -> profile.style.equals(style) && styles().contains(style))
                .filter(profile -> profile.whole + profile.scale <= MAX_DIGITS)
                .filter(profile -> punctuated || isAmount || profile.whole <= LONGEST_COUNT)
                .findFirst()
                .map(profile -> typeOf(profile, isAmount));
    }

    private TypeGuess typeOf(StyleProfile profile, boolean isAmount) {
        if (!punctuated && !isAmount) {
            return TypeGuess.of(profile.whole <= LONGEST_IN_INTEGER ? ColumnType.Kind.INTEGER : ColumnType.Kind.BIGINT);
        }
        int precision = Math.min(MAX_DIGITS, Math.max(USUAL_DIGITS, profile.whole + profile.scale + SPARE_DIGITS));
        return new TypeGuess(
                new ColumnType(ColumnType.Kind.DECIMAL, precision, profile.scale),
                null,
                profile.scale == 0 ? Message.of("validator.infer.no-decimals") : null);
    }
}
