package io.batchgate.validator.infer;

import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnType;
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
    private static final List<Spelling> SPELLINGS = spellings();

    /** Bare digits are a date only in the years of living people and contracts, or as the usual "never". */
    private static final Pattern PLAUSIBLE = Pattern.compile("(?s)(19|20|[29]9991231|\\d{0,7}(\\D|$)).*");

    private final List<Spelling> fitting = new ArrayList<>(SPELLINGS);

    private record Spelling(Column column, ValueDecoder decoder) {
        boolean startsWith(String letter) {
            return column.pattern() != null && column.pattern().startsWith(letter);
        }

        boolean takes(String value) {
            // A column that is written with a time may get another than midnight tomorrow.
            return !(column.type().equals(DATE) && (value.contains(":") || value.length() > 11))
                    && decoder.takes(value);
        }
    }

    void add(String value) {
        if (!fitting.isEmpty()) {
            boolean plausible = PLAUSIBLE.matcher(value).matches();
            fitting.removeIf(spelling -> !plausible || !spelling.takes(value));
        }
    }

    /** Empty also where the values are dates, but do not say enough to read them: see {@link #doubt}. */
    Optional<TypeGuess> guess() {
        return fitting.isEmpty() || doubt() != null
                ? Optional.empty()
                : Optional.of(new TypeGuess(
                        fitting.get(0).column().type(), fitting.get(0).column().pattern(), null));
    }

    @Nullable
    String doubt() {
        if (fitting.isEmpty()) {
            return null;
        }
        Column first = fitting.get(0).column();
        String pattern = Objects.requireNonNullElse(first.pattern(), "");
        if (first.baseYear() != null) {
            return "may be a " + first.type() + " with a two-digit year: if so, set that type, a pattern such as "
                    + pattern + ", and base-year";
        }
        return fitting.stream()
                .filter(other -> fitting.get(0).startsWith("d") && other.startsWith("M"))
                .findFirst()
                .map(other -> "a " + first.type() + ", but the sample does not say whether its pattern is " + pattern
                        + " or " + other.column().pattern())
                .orElse(null);
    }

    private static List<Spelling> spellings() {
        List<Column> columns = new ArrayList<>(List.of(Column.of("any", DATE), Column.of("any", TIMESTAMP)));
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
                columns.add(Column.builder("any", time.isEmpty() ? DATE : TIMESTAMP)
                        .pattern(pattern + time)
                        .baseYear(pattern.contains("yyyy") ? null : 1950)
                        .build());
            }
        }
        return columns.stream()
                .map(column -> new Spelling(column, column.decoder()))
                .toList();
    }
}
