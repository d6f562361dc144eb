package io.batchgate.loader.sql;

import io.batchgate.message.Message;
import io.batchgate.validator.layout.ColumnType;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A database's SQL: its types, statements, quoting and errors. In statements on two tables, {@code t} is the target and
 * {@code s} is the staging table. A parameter {@code columns} that is one text is a CREATE TABLE's list of columns.
 */
public interface SqlDialect extends JobDialect {

    /** A column of the load's table, or of its staging table, as a statement spells it. */
    default String column(String name) {
        return Sql.identifier(name);
    }

    default String columns(Collection<String> names) {
        return names.stream().map(this::column).collect(Collectors.joining(", "));
    }

    /** The list after SET, from each column's expression. */
    default String assignments(String qualifier, Map<String, String> values) {
        return values.entrySet().stream()
                .map(each -> qualifier + column(each.getKey()) + " = " + each.getValue())
                .collect(Collectors.joining(", "));
    }

    /** A date for a column of timestamps. */
    default String midnight(LocalDate date) {
        return date(date);
    }

    /** The condition that a column of the type for booleans is true. */
    default String isTrue(String column) {
        return column + " = " + truth(true);
    }

    default String truth(boolean value) {
        return Boolean.toString(value);
    }

    /** An expression for what a path has before its first slash. */
    default String firstFolder(String path) {
        return "left(%1$s, position('/' in %1$s) - 1)".formatted(path);
    }

    /** The type of a name, path or digest in the gateway's own tables. */
    default String nameType(Connection connection) throws SQLException {
        return typeName(connection, ColumnType.TEXT);
    }

    /** The type for staged values that are to meet this column of the table, if there is one. */
    default String stagingType(Connection connection, ColumnType type, @Nullable TableColumn target)
            throws SQLException {
        return typeName(connection, type);
    }

    /** The type to create for a feed's column, which may depend on the server. */
    String typeName(Connection connection, ColumnType type) throws SQLException;

    /** What follows a new column's name: its type and, if the database takes it there, its comment. */
    String declaration(Connection connection, ColumnType type, @Nullable String comment) throws SQLException;

    /** The statements that give a new column the comment that its {@link #declaration} could not. */
    List<String> commentOnColumn(TableLocation table, String column, String comment);

    String instantType() throws SQLException;

    /** What stands in a statement for an {@link #instant}. */
    default String instantParameter() throws SQLException {
        return "?";
    }

    /** The parameter for a column of {@link #instantType}. */
    Object instant(Instant time) throws SQLException;

    /** A parameter for a date in ISO form. With a literal, the server would plan the statement again for each date. */
    default String dateParameter() throws SQLException {
        return "cast(? as date)";
    }

    /** If DDL commits, a table has to be created before the transaction that fills it. */
    boolean hasTransactionalDdl();

    /** The {@code keys} are for a database that cannot wait for {@link TableCatalog#indexFirstRows}. */
    List<String> createTable(TableLocation table, String columns, List<String> keys, @Nullable String comment);

    /** Creates the log with an index on its path, and the source of ids if that is missing. */
    List<String> createLog(TableLocation log, String ids, String columns);

    long nextId(Connection connection, String ids) throws SQLException;

    /** The statement after which the next id is greater than {@code past}, when {@code last} has just been given out. */
    String skipIds(String ids, long last, long past);

    /** The conditions that a column has exactly the text of a parameter. Each has one parameter. */
    List<String> sameText(TableColumn column) throws SQLException;

    /** What to group a staging table by, so that only equal values of a column meet. */
    default List<String> grouping(TableColumn column) throws SQLException {
        return List.of(column(column.name()));
    }

    /** The statement that lets a column be NULL. */
    String dropNotNull(Connection connection, TableLocation table, String column) throws SQLException;

    String addColumn(TableLocation table, String column, String type);

    String changeType(Connection connection, TableLocation table, String column, String type) throws SQLException;

    /** The condition that rows of {@code t} and {@code s} have exactly the same key. */
    String sameKey(Connection connection, TableLocation table, List<TableColumn> keys) throws SQLException;

    /** The condition that {@code t} and {@code s} have exactly the same value, or both NULL, in a column. Padding does not count. */
    String sameValue(TableColumn column) throws SQLException;

    /** An aggregate over rows of {@code t} that changes when any of them does; empty if this table has none. */
    Optional<String> checksum(Connection connection, TableLocation table, List<String> columns) throws SQLException;

    /** Sets columns of {@code t} to expressions, and counts the rows that match. */
    String update(TableLocation table, TableLocation staging, Map<String, String> values, String condition);

    /** The same with no staging table. */
    default String update(TableLocation table, Map<String, String> values, String condition) {
        return "update %s t set %s where %s".formatted(table.sqlName(), assignments("", values), condition);
    }

    String delete(TableLocation table, TableLocation staging, String condition);

    /** Why {@link #typeName} fails for this type. */
    default Optional<Message> refusalOf(ColumnType type) {
        return Optional.empty();
    }
}
