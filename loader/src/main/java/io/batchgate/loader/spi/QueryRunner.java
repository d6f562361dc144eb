package io.batchgate.loader.spi;

import java.io.IOException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import java.util.function.ObjLongConsumer;

/** The reader of a warehouse. {@code lockWait} is how long to wait for an embedded database that a load holds. */
public interface QueryRunner {
    /** Streams rows from one snapshot, in constant memory, with values as {@link QuerySink} describes them. */
    void extract(Selection selection, QuerySink sink) throws WarehouseException, IOException;

    /** All columns that the selection's table or query has now, in their order, without those that every load adds. */
    List<SelectedColumn> columns(Selection selection) throws WarehouseException, IOException;

    /** Runs a query that can change nothing. */
    void query(String sql, Duration lockWait, QuerySink sink) throws WarehouseException, IOException;

    /** A table's columns in their order, without those that every load adds. Empty if there is no such table. */
    List<DescribedColumn> describe(TableName table, Duration lockWait) throws WarehouseException, IOException;

    /** Gives each time in the selection's period with the number of its rows. A time may come more than once. */
    void countByTime(Selection selection, ObjLongConsumer<LocalDateTime> counts) throws WarehouseException, IOException;

    /** The number of rows that are in no period, since the column of the selection's period is NULL. */
    long countWithoutTime(Selection selection) throws WarehouseException, IOException;
}
