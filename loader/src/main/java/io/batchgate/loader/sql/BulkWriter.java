package io.batchgate.loader.sql;

import io.batchgate.validator.rows.RowBatch;
import java.sql.SQLException;

/**
 * A database's bulk path, open for the rows of one file.
 *
 * @param <T> a batch in the form that the database takes
 */
public interface BulkWriter<T> extends AutoCloseable {
    /** Runs on any thread, for several batches at once. */
    T encode(RowBatch batch);

    /** Runs on the load's thread, in the order of the file. */
    void write(T encoded) throws SQLException;

    /** Returns how many rows the database says that it has stored. */
    long finish() throws SQLException;

    @Override
    void close() throws SQLException;
}
