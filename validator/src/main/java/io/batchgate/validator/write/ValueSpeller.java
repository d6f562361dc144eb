package io.batchgate.validator.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.text.Buffer;
import io.batchgate.validator.text.Cleansing;
import io.batchgate.validator.value.PatternDecoder;
import io.batchgate.validator.value.ValueDecoder;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.Objects;

/** Spells one column's values so that its reader gives them back. Quotes and padding come later. */
final class ValueSpeller {
    private static final int MOST_DIGITS = 38;
    private static final DateTimeFormatter DATABASE_TIME = new DateTimeFormatterBuilder()
            .appendPattern("[uuuu-MM-dd][uuuuMMdd]")
            .optionalStart()
            .appendPattern("[ ]['T']")
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);
    private static final DateTimeFormatter TIMESTAMP = new DateTimeFormatterBuilder()
            .appendPattern("uuuu-MM-dd HH:mm:ss")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
            .toFormatter(Locale.ROOT);

    private final Column column;
    private final ValueDecoder decoder;
    private final String decimalMark;
    private final boolean trims;
    private final boolean narrows;

    ValueSpeller(Column column, Format format) {
        this.column = column;
        this.decoder = column.decoder();
        this.decimalMark = format.numbers().decimalMark();
        this.trims = Objects.requireNonNullElse(column.trim(), format.trim());
        this.narrows = Objects.requireNonNullElse(column.halfWidth(), format.halfWidth());
    }

    String spell(Object value) throws Refusal {
        String given = plain(value);
        String spelled = switch (column.type().kind()) {
            case TEXT, VARCHAR -> text(given);
            case INTEGER, BIGINT, DECIMAL -> number(given);
            case DATE, TIMESTAMP -> time(given);
            case BOOLEAN -> fitting(value instanceof Boolean truth && isNarrow() ? (truth ? "1" : "0") : given.strip());
        };
        if (trims || narrows) {
            checkCleansing(spelled);
        }
        return spelled;
    }

    private static String plain(Object value) {
        if (value instanceof BigDecimal number) {
            return number.toPlainString();
        }
        return value instanceof Double number && Double.isFinite(number)
                ? BigDecimal.valueOf(number).stripTrailingZeros().toPlainString()
                : value.toString();
    }

    private boolean isNarrow() {
        return column.width() != null && column.width() < "false".length();
    }

    private String text(String given) throws Refusal {
        if (given.indexOf(0) >= 0) {
            throw new Refusal(column, "the value has a NUL character");
        }
        return given.length() <= column.type().size() || column.type().equals(ColumnType.TEXT) ? given : fitting(given);
    }

    private String number(String given) throws Refusal {
        BigDecimal number;
        try {
            number = new BigDecimal(given.strip()).stripTrailingZeros();
        } catch (NumberFormatException e) {
            throw new Refusal(column, "the value is not a number");
        }
        if (number.scale() > column.type().scale()) {
            throw new Refusal(column, "the value has digits past the scale of " + column.type());
        }
        // Text such as 1E+999999999 must not be spelled out.
        if (number.scale() < -MOST_DIGITS) {
            throw misfit();
        }
        return fitting(number.setScale(column.type().scale()).toPlainString()).replace(".", decimalMark);
    }

    private String time(String given) throws Refusal {
        LocalDateTime time = parseTime(given);
        boolean isDate = column.type().kind() == ColumnType.Kind.DATE;
        if (isDate && !time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            throw new Refusal(column, "the value has a time of day, which a date drops");
        }
        if (!(decoder instanceof PatternDecoder pattern)) {
            return fitting(isDate ? time.toLocalDate().toString() : TIMESTAMP.format(time));
        }
        Integer baseYear = column.baseYear();
        if (baseYear != null && (time.getYear() < baseYear || time.getYear() > baseYear + 99)) {
            throw new Refusal(column, "the year lies outside the hundred that start at base-year " + baseYear);
        }
        String spelled = pattern.spell(time);
        if (spelled == null) {
            throw new Refusal(column, "the pattern " + column.pattern() + " drops part of the value");
        }
        return fitting(spelled);
    }

    private LocalDateTime parseTime(String given) throws Refusal {
        try {
            return DATABASE_TIME.parseBest(given, LocalDateTime::from, LocalDate::from) instanceof LocalDateTime time
                    ? time
                    : LocalDate.parse(given, DATABASE_TIME).atStartOfDay();
        } catch (DateTimeException e) {
            throw new Refusal(column, "the value is not a date or a timestamp without a zone; cast it in a query");
        }
    }

    private void checkCleansing(String spelled) throws Refusal {
        byte[] bytes = spelled.getBytes(UTF_8);
        Buffer text = new Buffer();
        text.append(bytes, 0, bytes.length);
        if (trims
                && (Cleansing.trimmedStart(text.array(), 0, bytes.length) > 0
                        || Cleansing.trimmedEnd(text.array(), 0, bytes.length) < bytes.length)) {
            throw new Refusal(column, "the value has outer spaces, which trim drops");
        }
        if (narrows) {
            Cleansing.appendHalfWidth(text, 0, bytes.length);
            if (text.length() != 2 * bytes.length) {
                throw new Refusal(column, "the value has full-width forms, which half-width changes");
            }
        }
    }

    private String fitting(String spelled) throws Refusal {
        if (!decoder.takes(spelled)) {
            throw misfit();
        }
        return spelled;
    }

    private Refusal misfit() {
        return new Refusal(column, "the value does not fit " + column.type());
    }
}
