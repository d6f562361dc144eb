package io.batchgate.loader.spi;

import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** The reader of a warehouse. {@code lockWait} is how long to wait for an embedded database that a load holds. */
public interface QueryRunner {
    /** Streams rows from one snapshot, in constant memory, with values as {@link QuerySink} describes them. */
    void extract(Selection selection, QuerySink sink) throws WarehouseException, IOException;

    /** Runs a query that can change nothing. */
    void query(String sql, Duration lockWait, QuerySink sink) throws WarehouseException, IOException;

    /** A table's columns in their order, without those that every load adds. Empty if there is no such table. */
    List<DescribedColumn> describe(TableName table, Duration lockWait) throws WarehouseException, IOException;
}
