package io.batchgate.validator.rows;

import io.batchgate.validator.layout.Column;
import java.util.List;

/**
 * Receives rows while their file is still being checked. They count only if the file is then accepted with as many good
 * rows: a repeated key is known only at the end. It must not throw, since its failures must not affect the check.
 */
@FunctionalInterface
public interface EarlyRows {
    EarlyRows NONE = (columns, added) -> Taker.NONE;

    /** Is called once the columns are known, with those that {@link RowSource#addedColumns()} would give. */
    Taker open(List<Column> columns, List<Column> added);

    @FunctionalInterface
    interface Taker {
        Taker NONE = batch -> () -> {};

        /** Runs on any thread. What it returns runs on the checking thread, in order, while the batch is still valid. */
        Runnable prepare(RowBatch batch);
    }
}
