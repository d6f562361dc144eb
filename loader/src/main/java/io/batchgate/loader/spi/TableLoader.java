package io.batchgate.loader.spi;

import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;

/**
 * The writer of a warehouse's tables. Its promise is that an attempt's id becomes visible together with its rows:
 * after any failure, both are there or neither is. So a call can always be repeated, and no file is loaded twice.
 */
public interface TableLoader {
    /**
     * Replaces all earlier loads of a table and path with a file's rows, and writes to {@code etl_load_log}. An attempt
     * that has already committed loads nothing.
     *
     * @param stillWanted asked once the load holds its lock, so that an old version never overtakes a new one
     * @return how many rows were loaded, now or before; empty if the load was no longer wanted
     * @throws IOException if the rows could not be read
     */
    OptionalLong append(Load load, RowSource rows, BooleanSupplier stillWanted) throws WarehouseException, IOException;

    /** Takes the rows of all appended loads of a path out of a table and the log, if {@code stillWanted} under the lock. */
    void remove(TableName table, String path, BooleanSupplier stillWanted) throws WarehouseException;

    /** Does work on a table in one transaction. Work that is repeated after a failure sees what has committed. */
    <T> T change(TableName table, TableChange.Work<T> work) throws WarehouseException, IOException;
}
