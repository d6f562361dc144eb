package io.batchgate.validator.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.layout.RecordStyle;
import io.batchgate.validator.rows.RowBatch;
import io.batchgate.validator.rows.RowValues;
import io.batchgate.validator.text.Buffer;
import io.batchgate.validator.text.Cleansing;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Delimited records whose fields need no quote or escape, gathered as UTF-8 straight from a batch. It declines any row
 * that needs a closer look, so it gives the same text as {@link DelimitedFraming}.
 */
final class PlainRecords {
    private static final int DIGITS_IN_A_LONG = 19;
    private static final int LAST_PLAIN_YEAR = 9999;

    private final Buffer text = new Buffer();
    private final boolean[] isMark = new boolean[256];
    private final byte[] digits = new byte[ColumnType.MAX_DIGITS + DIGITS_IN_A_LONG];
    private final byte[] delimiter;
    private final byte[] ending;
    private final byte[] decimalMark;
    private final List<Field> fields = new ArrayList<>();

    /** It is {@code direct} if nothing but its type decides how it is spelled. */
    private record Field(
            ColumnType type, ValueFormatter formatter, boolean direct, boolean trims, List<byte[]> nulls) {}

    PlainRecords(Format format, List<Column> columns, List<ValueFormatter> formatters) {
        this.delimiter = format.delimiter().getBytes(UTF_8);
        this.ending = ((format.trailingDelimiter() ? format.delimiter() : "") + format.terminatorOrLineFeed())
                .getBytes(UTF_8);
        this.decimalMark = format.numbers().decimalMark().getBytes(UTF_8);
        String marks = format.delimiter() + format.terminatorOrLineFeed()
                + Objects.requireNonNullElse(format.quote(), "") + "\r\n";
        marks.codePoints().forEach(mark -> isMark[Character.toString(mark).getBytes(UTF_8)[0] & 0xFF] = true);
        for (int index = 0; index < columns.size(); index++) {
            Column column = columns.get(index);
            fields.add(new Field(
                    column.type(),
                    formatters.get(index),
                    column.translation() == null
                            && column.storage() == null
                            && column.pattern() == null
                            && !(column.type().isText()
                                    && Objects.requireNonNullElse(column.halfWidth(), format.halfWidth())),
                    Objects.requireNonNullElse(column.trim(), format.trim()),
                    column.nullsIn(format).stream()
                            .map(spelling -> spelling.getBytes(UTF_8))
                            .toList()));
        }
    }

    /** Whether such records have nothing that depends on the record as a whole, or on its values as objects. */
    static boolean suits(Format format, List<Column> sent) {
        RecordStyle style = format.records();
        return format.fixed() == null
                && !style.escapes()
                && style.ignore().isEmpty()
                && style.summedColumns().isEmpty()
                && (style.frameRecords() == 0 || style.statesCount())
                && sent.stream().noneMatch(Column::skip);
    }

    /** Adds a row, or nothing. {@code positions} has the batch's number for each column. */
    boolean add(RowBatch batch, int[] positions, int row) {
        int start = text.length();
        for (int index = 0; index < positions.length; index++) {
            if (index > 0) {
                text.append(delimiter, 0, delimiter.length);
            }
            int from = text.length();
            Field field = fields.get(index);
            if (!spell(field, batch, positions[index], row) || (text.length() > from && !isPlain(field, from))) {
                text.setLength(start);
                return false;
            }
        }
        if (text.length() - start == (positions.length - 1) * delimiter.length) {
            text.setLength(start);
            return false;
        }
        text.append(ending, 0, ending.length);
        return true;
    }

    /** The records that were added since the last call. */
    String take() {
        String taken = text.string(0, text.length());
        text.setLength(0);
        return taken;
    }

    private boolean spell(Field field, RowBatch batch, int column, int row) {
        ColumnType type = field.type();
        if (field.direct()) {
            if (batch.isNull(column, row)) {
                return true;
            }
            if (type.isText()) {
                int start = batch.textStart(column, row);
                return spellText(field, batch.utf8(column), start, start + batch.textLength(column, row));
            }
            long value = batch.value(column, row);
            if (type.isNumeric()
                    && (type.size() < DIGITS_IN_A_LONG || batch.highBits(column, row) == value >> (Long.SIZE - 1))) {
                spellNumber(value, type.scale());
                return true;
            }
            if (type.kind() == ColumnType.Kind.DATE) {
                return spellDate(LocalDate.ofEpochDay(value));
            }
        }
        try {
            String spelled = field.formatter().format(RowValues.of(batch, type, column, row));
            byte[] bytes = Objects.requireNonNullElse(spelled, "").getBytes(UTF_8);
            text.append(bytes, 0, bytes.length);
            return spelled == null || bytes.length > 0;
        } catch (UnwritableFieldException reportedByTheWriter) {
            return false;
        }
    }

    private boolean spellText(Field field, byte[] bytes, int start, int end) {
        int from = text.length();
        text.append(bytes, start, end);
        int to = text.length();
        int characters = to - from;
        for (int at = from; field.type().size() > 0 && characters > field.type().size() && at < to; at++) {
            characters -= (text.array()[at] & 0xC0) == 0x80 ? 1 : 0;
        }
        return to > from
                && (field.type().size() == 0 || characters <= field.type().size())
                && !(field.trims()
                        && (Cleansing.trimmedStart(text.array(), from, to) > from
                                || Cleansing.trimmedEnd(text.array(), from, to) < to));
    }

    private void spellNumber(long unscaled, int scale) {
        int at = digits.length;
        for (long rest = unscaled; rest != 0 || digits.length - at <= scale; rest /= 10) {
            digits[--at] = (byte) ('0' + Math.abs(rest % 10));
        }
        if (unscaled < 0) {
            text.appendByte('-');
        }
        text.append(digits, at, digits.length - scale);
        if (scale > 0) {
            text.append(decimalMark, 0, decimalMark.length);
            text.append(digits, digits.length - scale, digits.length);
        }
    }

    private boolean spellDate(LocalDate date) {
        spellTwoDigits(date.getYear() / 100);
        spellTwoDigits(date.getYear() % 100);
        text.appendByte('-');
        spellTwoDigits(date.getMonthValue());
        text.appendByte('-');
        spellTwoDigits(date.getDayOfMonth());
        return date.getYear() >= 1 && date.getYear() <= LAST_PLAIN_YEAR;
    }

    private void spellTwoDigits(int number) {
        text.appendByte('0' + number / 10);
        text.appendByte('0' + number % 10);
    }

    private boolean isPlain(Field field, int from) {
        byte[] bytes = text.array();
        int to = text.length();
        for (int at = from; at < to; at++) {
            boolean mayBeByteOrderMark = bytes[at] == (byte) 0xEF && bytes[at + 1] == (byte) 0xBB;
            if (isMark[bytes[at] & 0xFF] || mayBeByteOrderMark) {
                return false;
            }
        }
        for (int index = 0; index < field.nulls().size(); index++) {
            byte[] spelling = field.nulls().get(index);
            if (Arrays.equals(bytes, from, to, spelling, 0, spelling.length)) {
                return false;
            }
        }
        return true;
    }
}
