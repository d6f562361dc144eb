package io.batchgate.validator.layout;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.validator.problem.Wording;
import io.batchgate.validator.value.CodeListDecoder;
import io.batchgate.validator.value.PatternDecoder;
import io.batchgate.validator.value.ValueDecoder;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One column of a feed.
 *
 * @param name is turned to lower case, as tables have it
 * @param heading what a header calls the column, if not its name
 * @param required is always true of a key column
 * @param values the only codes allowed; empty allows any
 * @param pattern java.time letters for a date or timestamp, with {@code y} as the year
 * @param baseYear the first year that a two-digit year can mean
 */
public record Column(
        String name,
        ColumnType type,
        @Nullable String heading,
        boolean required,
        boolean key,
        List<String> values,
        @Nullable String pattern,
        @Nullable Integer baseYear) {
    private static final Set<String> RESERVED = Set.of("etl_date", "etl_load_id");

    /** PostgreSQL cuts longer names without a word. */
    private static final int LONGEST_NAME = 63;

    private static final int EXAMPLE_YEAR = 2019;

    public Column {
        name = name.toLowerCase(Locale.ROOT);
        required = required || key;
        values = List.copyOf(values);
        checkName(name);
        if (heading != null && heading.isBlank()) {
            throw new LayoutException("heading", "a heading cannot be empty");
        }
        checkBaseYear(pattern, baseYear);
        ValueDecoder decoder = typeDecoder(type, pattern, baseYear);
        for (String value : values) {
            if (!decoder.takes(value)) {
                throw new LayoutException("values", decoder.explain(value));
            }
        }
    }

    /** A column with no rule but its type. */
    public static Column of(String name, ColumnType type) {
        return new Column(name, type, null, false, false, List.of(), null, null);
    }

    /** What a header calls this column. */
    public String label() {
        return heading == null ? name : heading;
    }

    /** Makes the decoder for this column's type, pattern and values. */
    public ValueDecoder decoder() {
        ValueDecoder decoder = typeDecoder(type, pattern, baseYear);
        return values.isEmpty() ? decoder : new CodeListDecoder(decoder, values);
    }

    /** The form in which headings are compared: without case and outer spaces. */
    public static String fold(String heading) {
        return heading.strip().toLowerCase(Locale.ROOT);
    }

    private static void checkName(String name) {
        if (name.isBlank()) {
            throw new LayoutException("name", "a column needs a name");
        }
        if (!name.equals(name.strip()) || name.chars().anyMatch(Character::isISOControl)) {
            throw new LayoutException(
                    "name", "the column name " + Wording.quoted(name) + " has outer spaces or control characters");
        }
        if (RESERVED.contains(name)) {
            throw new LayoutException(
                    "name", "the column name " + Wording.quoted(name) + " is taken: every load adds that column");
        }
        if (name.getBytes(UTF_8).length > LONGEST_NAME) {
            throw new LayoutException(
                    "name", "the column name " + Wording.quoted(name) + " is longer than " + LONGEST_NAME + " bytes");
        }
    }

    private static void checkBaseYear(@Nullable String pattern, @Nullable Integer baseYear) {
        if (baseYear != null && (pattern == null || !PatternDecoder.hasTwoDigitYear(pattern))) {
            throw new LayoutException("base-year", "base-year needs a pattern with a two-digit year, such as yyMMdd");
        }
        if (baseYear != null && (baseYear < 1000 || baseYear > 9900)) {
            throw new LayoutException("base-year", "base-year must be a year from 1000 to 9900, such as 1950");
        }
    }

    private static ValueDecoder typeDecoder(ColumnType type, @Nullable String pattern, @Nullable Integer baseYear) {
        if (pattern == null) {
            return type.decoder();
        }
        boolean withTime = type.kind() == ColumnType.Kind.TIMESTAMP;
        if (!withTime && type.kind() != ColumnType.Kind.DATE) {
            throw new LayoutException(
                    "pattern", "only a date or a timestamp takes a pattern, and this column is " + type);
        }
        if (baseYear == null && PatternDecoder.hasTwoDigitYear(pattern)) {
            throw new LayoutException(
                    "pattern", "a two-digit year needs base-year: with 1950, 93 is 1993 and 19 is 2019");
        }
        try {
            return new PatternDecoder(pattern, baseYear == null ? EXAMPLE_YEAR : baseYear, withTime);
        } catch (IllegalArgumentException e) {
            throw new LayoutException(
                    "pattern", "the pattern " + Wording.quoted(pattern) + " cannot be used: " + e.getMessage(), e);
        }
    }
}
