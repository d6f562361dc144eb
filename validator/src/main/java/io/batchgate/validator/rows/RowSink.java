package io.batchgate.validator.rows;

import java.io.IOException;

/**
 * Receives a file's good rows in two stages, so that the costly one runs on all cores. Whatever either stage throws
 * ends the reading, and reaches the reader's caller unchanged.
 *
 * @param <T> a batch in the form that the sink wants
 */
public interface RowSink<T> {
    /** Runs on any thread, for several batches at once. The batch stays valid until its result is accepted. */
    T prepare(RowBatch batch);

    /** Runs on the thread that reads, in the order of the file. */
    void accept(T prepared) throws IOException;
}
