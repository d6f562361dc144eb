package io.batchgate.validator.write;

import io.batchgate.message.Message;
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

/** Formats one column's values so that its reader gives them back. Quotes and padding come later. */
final class ValueFormatter {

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
    private final boolean toHalfWidth;

    ValueFormatter(Column column, Format format) {
        this.column = column;
        this.decoder = column.decoder();
        this.decimalMark = format.numbers().decimalMark();
        this.trims = Objects.requireNonNullElse(column.trim(), format.trim());
        this.toHalfWidth = Objects.requireNonNullElse(column.halfWidth(), format.halfWidth());
    }

    String format(Object value) throws UnwritableFieldException {
        String given = plain(value);
        String formatted = switch (column.type().kind()) {
            case TEXT, VARCHAR -> text(given);
            case INTEGER, BIGINT, DECIMAL -> number(given);
            case DATE, TIMESTAMP -> time(given);
            case BOOLEAN -> checked(value instanceof Boolean truth && isNarrow() ? (truth ? "1" : "0") : given.strip());
        };
        if (trims || toHalfWidth) {
            checkCleansing(formatted);
        }
        return formatted;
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

    private String text(String given) throws UnwritableFieldException {
        if (given.indexOf(0) >= 0) {
            throw new UnwritableFieldException(column, Message.of("validator.write.nul"));
        }
        return given.length() <= column.type().size() || column.type().equals(ColumnType.TEXT) ? given : checked(given);
    }

    private String number(String given) throws UnwritableFieldException {
        BigDecimal number;
        try {
            number = new BigDecimal(given.strip()).stripTrailingZeros();
        } catch (NumberFormatException e) {
            throw new UnwritableFieldException(column, Message.of("validator.write.not-a-number"));
        }
        if (number.scale() > column.type().scale()) {
            throw new UnwritableFieldException(column, Message.of("validator.write.too-many-decimals", column.type()));
        }
        // Text such as 1E+999999999 must not be spelled out.
        if (number.scale() < -ColumnType.MAX_DIGITS) {
            throw doesNotFit();
        }
        return checked(number.setScale(column.type().scale()).toPlainString()).replace(".", decimalMark);
    }

    private String time(String given) throws UnwritableFieldException {
        LocalDateTime time = parseTime(given);
        boolean isDate = column.type().kind() == ColumnType.Kind.DATE;
        if (isDate && !time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            throw new UnwritableFieldException(column, Message.of("validator.write.date-with-time"));
        }
        if (!(decoder instanceof PatternDecoder pattern)) {
            return checked(isDate ? time.toLocalDate().toString() : TIMESTAMP.format(time));
        }
        Integer baseYear = column.baseYear();
        if (baseYear != null && (time.getYear() < baseYear || time.getYear() > baseYear + 99)) {
            throw new UnwritableFieldException(column, Message.of("validator.write.year-out-of-range", baseYear));
        }
        String formatted = pattern.format(time);
        if (formatted == null) {
            throw new UnwritableFieldException(
                    column, Message.of("validator.write.pattern-loses-part", column.pattern()));
        }
        return checked(formatted);
    }

    private LocalDateTime parseTime(String given) throws UnwritableFieldException {
        try {
            return DATABASE_TIME.parseBest(given, LocalDateTime::from, LocalDate::from) instanceof LocalDateTime time
                    ? time
                    : LocalDate.parse(given, DATABASE_TIME).atStartOfDay();
        } catch (DateTimeException e) {
            throw new UnwritableFieldException(column, Message.of("validator.write.not-a-date"));
        }
    }

    private void checkCleansing(String formatted) throws UnwritableFieldException {
        Buffer text = Buffer.of(formatted);
        int length = text.length();
        if (trims
                && (Cleansing.trimmedStart(text.array(), 0, length) > 0
                        || Cleansing.trimmedEnd(text.array(), 0, length) < length)) {
            throw new UnwritableFieldException(column, Message.of("validator.write.trimmed"));
        }
        if (toHalfWidth) {
            Cleansing.appendHalfWidth(text, 0, length);
            if (text.length() != 2 * length) {
                throw new UnwritableFieldException(column, Message.of("validator.write.full-width"));
            }
        }
    }

    private String checked(String formatted) throws UnwritableFieldException {
        if (!decoder.accepts(formatted)) {
            throw doesNotFit();
        }
        return formatted;
    }

    private UnwritableFieldException doesNotFit() {
        return new UnwritableFieldException(column, Message.of("validator.write.does-not-fit", column.type()));
    }
}
