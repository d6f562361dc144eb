package io.batchgate.loader.spi;

import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.util.List;

/**
 * One transaction on one table, under a lock that keeps out every other change of it. Readers see the table before it
 * or after it. Each load in it writes to {@code etl_load_log}, and is then listed in {@link #applied()}.
 */
public interface TableChange {
    /**
     * A file whose changes are in the table.
     *
     * @param rows how many rows the file had
     * @param missingKeys of an update or delete, how many of its keys the table lacked
     */
    record Applied(String path, String sha256, String attemptId, long rows, long missingKeys) {}

    /**
     * What a caller does in the transaction, which commits if this returns. The work must catch no exception: it is
     * undone and run again whenever the table has to be altered first.
     */
    @FunctionalInterface
    interface Work<T> {
        T run(TableChange table) throws WarehouseException, IOException;
    }

    /** The files applied since the table was last emptied, in that order, each path once. None if it does not exist. */
    List<Applied> applied() throws WarehouseException;

    /** Whether the table has rows that none of those files wrote, which emptying it would lose for good. */
    boolean hasForeignRows() throws WarehouseException;

    /** Removes all rows, and all of {@link #applied()}. A missing table stays missing. */
    void clear() throws WarehouseException;

    /** Adds the rows, creating a missing table. */
    Applied insert(Load load, RowSource rows) throws WarehouseException, IOException;

    /** Puts the rows in the place of those with their keys, creating a missing table. */
    Applied merge(Load load, RowSource rows) throws WarehouseException, IOException;

    /** Changes the rows of an existing table that have the file's keys. */
    Applied update(Load load, RowSource rows) throws WarehouseException, IOException;

    /** Removes the rows of an existing table that have the file's keys. */
    Applied delete(Load load, RowSource rows) throws WarehouseException, IOException;

    /** Takes a withdrawn file out of {@code etl_load_log} and {@link #applied()}, and leaves the rows as they are. */
    void forget(String path) throws WarehouseException;
}
