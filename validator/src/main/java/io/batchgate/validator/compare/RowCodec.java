package io.batchgate.validator.compare;

import io.batchgate.validator.keys.KeyEntries;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.rows.RowBatch;
import io.batchgate.validator.text.Buffer;
import io.batchgate.validator.text.Swar;
import io.batchgate.validator.value.Cells;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The form of rows as {@link KeyEntries}, in which only equal values have equal bytes. A text ends with a zero. A number
 * is its length in bytes, and then its zigzag encoding. NULL is a byte that neither begins with.
 */
final class RowCodec {
    private static final byte NULL = (byte) 0xFF;

    private final Cells.Shape[] shapes;
    private final int[] keys;
    private final int[] others;

    RowCodec(List<Column> columns) {
        this.shapes = columns.stream().map(column -> column.type().shape()).toArray(Cells.Shape[]::new);
        this.keys = IntStream.range(0, shapes.length)
                .filter(column -> columns.get(column).key())
                .toArray();
        this.others = IntStream.range(0, shapes.length)
                .filter(column -> !columns.get(column).key())
                .toArray();
    }

    int columns() {
        return shapes.length;
    }

    void encode(RowBatch batch, Buffer entries) {
        for (int row = 0; row < batch.size(); row++) {
            int entry = KeyEntries.begin(entries, 0);
            encode(batch, row, keys, entries);
            KeyEntries.finish(entries, entry);
            encode(batch, row, others, entries);
            KeyEntries.finishValue(entries, entry);
        }
    }

    /** Sets the cells of a row. Texts stay where they are in the entry. */
    void decode(Buffer entries, int entry, Cells[] cells, int row) {
        decode(entries, KeyEntries.keyStart(entry), keys, cells, row);
        decode(entries, KeyEntries.valueStart(entries, entry), others, cells, row);
    }

    Cells newCells(int column, Buffer entries, int capacity) {
        return new Cells(shapes[column], entries, capacity);
    }

    private void encode(RowBatch batch, int row, int[] columns, Buffer target) {
        for (int column : columns) {
            if (batch.isNull(column, row)) {
                target.appendByte(NULL);
            } else if (shapes[column] == Cells.Shape.TEXT) {
                int start = batch.textStart(column, row);
                target.append(batch.utf8(column), start, start + batch.textLength(column, row));
                target.appendByte(0);
            } else {
                appendNumber(batch.value(column, row), target);
                if (shapes[column] == Cells.Shape.WIDE) {
                    appendNumber(batch.highBits(column, row), target);
                }
            }
        }
    }

    private void decode(Buffer entries, int start, int[] columns, Cells[] cells, int row) {
        byte[] bytes = entries.array();
        int at = start;
        for (int column : columns) {
            if (bytes[at] == NULL) {
                cells[column].setNull(row);
                at++;
            } else if (shapes[column] == Cells.Shape.TEXT) {
                int end = Swar.indexOf(bytes, at, entries.length(), (byte) 0);
                cells[column].setText(row, at, end);
                at = end + 1;
            } else {
                long low = number(bytes, at);
                long high = 0;
                at += 1 + bytes[at];
                if (shapes[column] == Cells.Shape.WIDE) {
                    high = number(bytes, at);
                    at += 1 + bytes[at];
                }
                cells[column].set(row, high, low);
            }
        }
    }

    private static void appendNumber(long value, Buffer target) {
        long zigzag = (value << 1) ^ (value >> 63);
        int length = Long.BYTES - Long.numberOfLeadingZeros(zigzag | 1) / Byte.SIZE;
        byte[] bytes = target.reserve(1 + Long.BYTES);
        bytes[target.length()] = (byte) length;
        Swar.set(bytes, target.length() + 1, zigzag);
        target.setLength(target.length() + 1 + length);
    }

    private static long number(byte[] bytes, int at) {
        long zigzag = Swar.get(bytes, at + 1) & (-1L >>> (Long.SIZE - Byte.SIZE * bytes[at]));
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }
}
