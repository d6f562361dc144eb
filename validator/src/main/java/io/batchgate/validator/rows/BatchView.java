package io.batchgate.validator.rows;

import java.util.function.IntUnaryOperator;

/** Some rows and columns of a batch, which are not copied. A subclass may give other values. */
public class BatchView implements RowBatch {
    private final RowBatch batch;
    private final int size;
    private final IntUnaryOperator rows;
    private final IntUnaryOperator columns;

    /** The operators give the batch's number for each row and column of the view. */
    public BatchView(RowBatch batch, int size, IntUnaryOperator rows, IntUnaryOperator columns) {
        this.batch = batch;
        this.size = size;
        this.rows = rows;
        this.columns = columns;
    }

    /** All of the batch. */
    public BatchView(RowBatch batch) {
        this(batch, batch.size(), IntUnaryOperator.identity(), IntUnaryOperator.identity());
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public boolean isNull(int column, int row) {
        return batch.isNull(columns.applyAsInt(column), rows.applyAsInt(row));
    }

    @Override
    public long value(int column, int row) {
        return batch.value(columns.applyAsInt(column), rows.applyAsInt(row));
    }

    @Override
    public long highBits(int column, int row) {
        return batch.highBits(columns.applyAsInt(column), rows.applyAsInt(row));
    }

    @Override
    public byte[] utf8(int column) {
        return batch.utf8(columns.applyAsInt(column));
    }

    @Override
    public int textStart(int column, int row) {
        return batch.textStart(columns.applyAsInt(column), rows.applyAsInt(row));
    }

    @Override
    public int textLength(int column, int row) {
        return batch.textLength(columns.applyAsInt(column), rows.applyAsInt(row));
    }
}
