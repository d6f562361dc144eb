package io.batchgate.validator;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.problem.Wording;
import io.batchgate.validator.value.Cells;
import io.batchgate.validator.value.ValueDecoder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Applies one column's rules to its field: what is NULL, whether that is allowed, and then its decoder. */
final class FieldReader {
    private final Column column;
    private final int index;
    private final ValueDecoder decoder;
    private final boolean isText;
    private final byte[][] nulls;

    FieldReader(Column column, int index, Format format) {
        this.column = column;
        this.index = index;
        this.decoder = column.decoder();
        this.isText = column.type().isText();
        this.nulls = format.nulls().stream().map(each -> each.getBytes(UTF_8)).toArray(byte[][]::new);
    }

    Column column() {
        return column;
    }

    /** The column's number in a row. */
    int index() {
        return index;
    }

    Cells.Shape shape() {
        return decoder.shape();
    }

    /** Stores the field's value, or returns false if it is a bad one. */
    boolean read(Chunk chunk, RecordScanner record, int field, Cells cells, int row) {
        byte[] bytes = chunk.text().array();
        int start = valueStart(bytes, record, field);
        int end = valueEnd(bytes, start, record.end(field));
        if (isNull(bytes, start, end, record, field)) {
            cells.setNull(row);
            return !column.required();
        }
        return !chunk.isDamaged(start, end) && decoder.decode(bytes, start, end, cells, row);
    }

    /** The field as its decoder gets it, or null for NULL. */
    @Nullable
    String value(Chunk chunk, RecordScanner record, int field) {
        byte[] bytes = chunk.text().array();
        int start = valueStart(bytes, record, field);
        int end = valueEnd(bytes, start, record.end(field));
        return isNull(bytes, start, end, record, field) ? null : chunk.text().string(start, end);
    }

    /** Why {@link #read} refused the field. */
    String explain(Chunk chunk, RecordScanner record, int field) {
        String value = value(chunk, record, field);
        if (value == null) {
            String sent = chunk.text().string(record.start(field), record.end(field));
            return (sent.isEmpty() ? "the field is empty" : Wording.quoted(sent) + " means NULL") + ", but the column "
                    + (column.key() ? "is part of the key" : "is required") + "; give it a value";
        }
        if (value.indexOf(0) >= 0) {
            return Wording.quoted(value) + " has a NUL character, which a database cannot hold; remove it";
        }
        return decoder.explain(value);
    }

    /** Quotes keep text from being NULL. No other type has a value that they could stand for. */
    private boolean isNull(byte[] bytes, int start, int end, RecordScanner record, int field) {
        if (start == end) {
            return !(isText && record.isQuoted(field));
        }
        for (byte[] spelling : nulls) {
            if (Arrays.equals(bytes, start, end, spelling, 0, spelling.length)
                    || Arrays.equals(bytes, record.start(field), record.end(field), spelling, 0, spelling.length)) {
                return !(isText && record.isQuoted(field));
            }
        }
        return false;
    }

    /** Outer spaces are part of text, and of nothing else. */
    private int valueStart(byte[] bytes, RecordScanner record, int field) {
        int start = record.start(field);
        while (!isText && bytes[start] == ' ' && start < record.end(field)) {
            start++;
        }
        return start;
    }

    private int valueEnd(byte[] bytes, int start, int fieldEnd) {
        int end = fieldEnd;
        while (!isText && end > start && bytes[end - 1] == ' ') {
            end--;
        }
        return end;
    }
}
