package io.batchgate.loader;

import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Collectors;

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

    /** Like {@link #lock}, but it keeps out only those who want the lock for themselves alone. */
    void lockShared(String name) throws SQLException, WarehouseException;

    /** Lists a table's columns, which then cannot change unnoticed until the transaction ends. */
    List<TableColumn> describe(Table table) throws SQLException;

    /** The type to create for a feed's column. */
    String typeName(ColumnType type);

    /** Runs DDL. It comes before a transaction's first write to a table's rows, so a database may commit on it. */
    default void define(String statement) throws SQLException {
        Sql.execute(connection(), statement);
    }

    /**
     * Creates a table with {@link TableDefinition#MARK} as its comment.
     *
     * @param keys what rows will be looked up by, for a database that cannot wait for {@link #indexFirstRows}
     */
    default void create(Table table, String columns, List<String> keys) throws SQLException {
        define("create table " + table.sqlName() + " (" + columns + ")");
        define("comment on table " + table.sqlName() + " is " + Sql.literal(TableDefinition.MARK));
    }

    /** Whether DDL ends the transaction, so that a table has to be created before the one that fills it. */
    default boolean commitsOnDefinition() {
        return false;
    }

    /** Creates one of the gateway's own tables. */
    default void createOwn(Table table, String columns) throws SQLException {
        define("create table " + table.sqlName() + " (" + columns + ")");
    }

    /** Creates the log with an index on its path, and the source of ids if that is missing. */
    default void createLog(Table log, String ids, String columns) throws SQLException {
        define("create sequence if not exists " + ids);
        createOwn(log, columns);
        define("create index etl_load_log_path on " + log.sqlName() + " (path)");
    }

    default long nextId(String ids) throws SQLException {
        return Sql.number(connection(), "select nextval(" + Sql.literal(ids) + ")");
    }

    default String instantType() {
        return "timestamp with time zone";
    }

    /** The parameter for a column of {@link #instantType}. */
    default Object instant(Instant time) {
        return time.atOffset(ZoneOffset.UTC);
    }

    /** Indexes a table that this transaction created and filled, which is faster than filling an index row by row. */
    default void indexFirstRows(Table table, List<String> keys) throws SQLException {}

    /** The table's comment, or an empty text. */
    String comment(Table table) throws SQLException;

    /** Gives an empty temporary table with these columns, in the place of the one that it gave before. */
    Table staging(String columns, List<String> keys) throws SQLException;

    /** Tells the planner about columns of a table that was just filled, if it needs telling. */
    default void analyze(Table table, List<String> columns) throws SQLException {}

    default String addColumnStatement(Table table, String column, String type) {
        return "ALTER TABLE %s ADD COLUMN %s %s;".formatted(table.sqlName(), Sql.identifier(column), type);
    }

    /** The condition that a row of the table {@code t} has exactly the key of one in the staging table {@code s}. */
    default String sameKey(Table table, List<String> keys) throws SQLException {
        return keys.stream()
                .map(Sql::identifier)
                .map(key -> "t." + key + " = s." + key)
                .collect(Collectors.joining(" and "));
    }

    default String retypeStatement(Table table, String column, String type) throws SQLException {
        String name = Sql.identifier(column);
        return "ALTER TABLE %s ALTER COLUMN %s TYPE %s USING CAST(%s AS %s);"
                .formatted(table.sqlName(), name, type, name, type);
    }

    /** Sets columns of the table {@code t} to those of the staging table {@code s}, and counts the rows that match. */
    default String updateStatement(Table table, Table staging, List<String> columns, String condition) {
        String assignments = columns.stream()
                .map(Sql::identifier)
                .map(name -> name + " = s." + name)
                .collect(Collectors.joining(", "));
        return "update %s t set %s from %s s where %s"
                .formatted(table.sqlName(), assignments, staging.sqlName(), condition);
    }

    /** Deletes the rows of the table {@code t} that match one in the staging table {@code s}. */
    default String deleteStatement(Table table, Table staging, String condition) {
        return "delete from %s t using %s s where %s".formatted(table.sqlName(), staging.sqlName(), condition);
    }

    /** Sends the rows by the bulk path. */
    Copied copy(Copy copy, RowSource rows) throws SQLException, WarehouseException, IOException;

    /** Shows readers a new table whose first load has committed, where the commit could not do that itself. */
    default void reveal(Table table) throws SQLException {}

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
