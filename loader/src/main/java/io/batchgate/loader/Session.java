package io.batchgate.loader;

import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** What differs between kinds of database, inside a load's transaction. It belongs to one thread. */
interface Session extends AutoCloseable {
    Connection connection();

    /** Says where each table is, or would be created. */
    List<Table> locate(List<TableName> names) throws SQLException, WarehouseException;

    /**
     * Takes a lock that every gateway respects, until the transaction ends. Later statements see all that earlier
     * holders committed. It must come before the transaction's first write.
     */
    void lock(String name) throws SQLException, WarehouseException;

    /** Lists a table's columns, which then cannot change unnoticed until the transaction ends. */
    List<TableColumn> describe(Table table) throws SQLException;

    /** The type to create for a feed's column. */
    String typeName(ColumnType type);

    /** Sends the rows by the bulk path. */
    Copied copy(Copy copy, RowSource rows) throws SQLException, WarehouseException, IOException;

    /** Begins another transaction after a commit. */
    void begin() throws SQLException;

    /** Returns once the transaction is on disk. If it throws, the transaction may have committed or not. */
    void commit() throws SQLException;

    /** Undoes whatever is not committed. */
    @Override
    void close();

    /** How many rows the source gave, and how many the database says that it stored. */
    record Copied(long read, long stored) {}
}
