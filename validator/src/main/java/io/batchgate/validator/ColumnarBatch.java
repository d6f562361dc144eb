package io.batchgate.validator;

import io.batchgate.validator.rows.RowBatch;
import io.batchgate.validator.text.Buffer;
import io.batchgate.validator.value.Cells;
import java.util.Arrays;

/** A chunk's good rows, column by column. The row after the last is where a record is tried out. */
final class ColumnarBatch implements RowBatch {
    private final Buffer text;
    private final Cells[] columns;
    private int capacity = 16;
    private int size;

    ColumnarBatch(Schema schema, Buffer text) {
        this.text = text;
        this.columns = new Cells[schema.columns().size()];
        Arrays.setAll(
                columns, index -> new Cells(schema.columns().get(index).type().shape(), text, capacity));
    }

    Cells cells(int column) {
        return columns[column];
    }

    void clear() {
        size = 0;
    }

    /** Keeps the row that was tried out. */
    void keepRow() {
        if (++size == capacity) {
            capacity += capacity / 2;
            for (Cells column : columns) {
                column.grow(capacity);
            }
        }
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public boolean isNull(int column, int row) {
        return columns[column].isNull(row);
    }

    @Override
    public long value(int column, int row) {
        return columns[column].value(row);
    }

    @Override
    public long highBits(int column, int row) {
        return columns[column].highBits(row);
    }

    @Override
    public byte[] utf8(int column) {
        return text.array();
    }

    @Override
    public int textStart(int column, int row) {
        return columns[column].textStart(row);
    }

    @Override
    public int textLength(int column, int row) {
        return columns[column].textLength(row);
    }
}
