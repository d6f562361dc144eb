package io.batchgate.validator.infer;

import io.batchgate.message.Message;
import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.value.PatternDecoder;
import io.batchgate.validator.value.TemporalDecoder;
import io.batchgate.validator.value.ValueDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The spellings of dates and timestamps that fit all of a column's values so far. */
final class DateProfile {
    private static final ColumnType DATE = new ColumnType(ColumnType.Kind.DATE, 0, 0);
    private static final ColumnType TIMESTAMP = new ColumnType(ColumnType.Kind.TIMESTAMP, 0, 0);
    private static final int BASE_YEAR = 1950;
    private static final List<DateStyle> STYLES = styles();

    /** Bare digits are a date only in the years of living people and contracts, or as the usual "never". */
    private static final Pattern PLAUSIBLE = Pattern.compile("(?s)(19|20|[29]9991231|\\d{0,7}(\\D|$)).*");

    private final List<DateStyle> fitting = new ArrayList<>(STYLES);

    private record DateStyle(ColumnType type, @Nullable String pattern, ValueDecoder decoder) {
        boolean startsWith(String letter) {
            return pattern != null && pattern.startsWith(letter);
        }

        boolean accepts(String value) {
            // A column that is written with a time may get another than midnight tomorrow.
            return !(type.equals(DATE) && (value.contains(":") || value.length() > 11)) && decoder.accepts(value);
        }
    }

    void add(String value) {
        if (!fitting.isEmpty()) {
            boolean plausible = PLAUSIBLE.matcher(value).matches();
            fitting.removeIf(style -> !plausible || !style.accepts(value));
        }
    }

    /** Empty also where the values are dates, but do not say enough to read them: see {@link #ambiguity}. */
    Optional<TypeGuess> guess() {
        if (fitting.isEmpty() || ambiguity() != null) {
            return Optional.empty();
        }
        DateStyle first = fitting.get(0);
        return Optional.of(new TypeGuess(first.type(), first.pattern(), null));
    }

    @Nullable
    Message ambiguity() {
        if (fitting.isEmpty()) {
            return null;
        }
        DateStyle first = fitting.get(0);
        String pattern = Objects.requireNonNullElse(first.pattern(), "");
        if (PatternDecoder.hasTwoDigitYear(pattern)) {
            return Message.of("validator.infer.two-digit-year", first.type(), pattern);
        }
        return fitting.stream()
                .filter(other -> first.startsWith("d") && other.startsWith("M"))
                .findFirst()
                .map(other -> Message.of("validator.infer.ambiguous-date", first.type(), pattern, other.pattern()))
                .orElse(null);
    }

    private static List<DateStyle> styles() {
        List<DateStyle> styles = new ArrayList<>(List.of(
                new DateStyle(DATE, null, new TemporalDecoder(false)),
                new DateStyle(TIMESTAMP, null, new TemporalDecoder(true))));
        List<String> patterns = new ArrayList<>();
        for (String year : List.of("yyyy", "yy")) {
            for (String order : List.of("dd/MM/", "d/M/", "MM/dd/", "M/d/")) {
                Stream.of("/", ".", "-").forEach(mark -> patterns.add(order.replace("/", mark) + year));
            }
            patterns.addAll(List.of("d-MMM-" + year, "d MMM " + year, "ddMMM" + year));
        }
        patterns.add("yyMMdd");
        for (String pattern : patterns) {
            for (String time : List.of("", " H:mm[:ss]", " H:mm:ss.SSS", " h:mm[:ss] a")) {
                ValueDecoder decoder = new PatternDecoder(pattern + time, BASE_YEAR, !time.isEmpty());
                styles.add(new DateStyle(time.isEmpty() ? DATE : TIMESTAMP, pattern + time, decoder));
            }
        }
        return styles;
    }
}
