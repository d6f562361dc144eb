package io.batchgate.loader.sql;

import io.batchgate.loader.spi.Load;
import io.batchgate.loader.spi.TableName;
import io.batchgate.validator.layout.ColumnType;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** The table in each warehouse that records every committed load, replaced ones included. */
record LoadLog(LoadConnection connection, TableLocation location) {
    static final TableName NAME = new TableName(null, TableName.LOAD_LOG);

    record LoggedLoad(long loadId, String attemptId, String sha256, long rowCount) {}

    /** The sequence outlives a dropped log, so that an id never comes to mean the rows of two loads. */
    void create() throws SQLException {
        String columns = """
                load_id bigint primary key,
                feed %1$s not null,
                "path" %1$s not null,
                version integer not null,
                sha256 %1$s not null,
                etl_date date not null,
                table_name %1$s not null,
                row_count bigint not null,
                loaded_at %2$s not null,
                attempt_id %1$s not null,
                table_schema %1$s not null""".formatted(
                connection.typeName(ColumnType.TEXT), connection.dialect().instantType());
        connection.executeAll(connection.dialect().createLog(location, sequence(), columns));
    }

    /** The loads of a path into a table, however their feed spelled its name, oldest first. */
    List<LoggedLoad> entries(TableLocation table, String path) throws SQLException {
        record LogRow(String schema, String tableName, LoggedLoad entry) {}
        Set<String> spellings = Set.of(table.name(), table.qualifiedName().toString());
        // The path is the only condition, which lets DuckDB use the index too.
        List<LogRow> rows = Sql.list(
                connection.jdbc,
                "select table_schema, table_name, load_id, attempt_id, sha256, row_count from " + location.sqlName()
                        + " where path = ?",
                row -> new LogRow(
                        row.getString(1),
                        row.getString(2),
                        new LoggedLoad(row.getLong(3), row.getString(4), row.getString(5), row.getLong(6))),
                path);
        return rows.stream()
                .filter(row -> row.schema().equals(table.schema()) && spellings.contains(row.tableName()))
                .map(LogRow::entry)
                .sorted(Comparator.comparingLong(LoggedLoad::loadId))
                .toList();
    }

    static List<Long> ids(List<LoggedLoad> entries) {
        return entries.stream().map(LoggedLoad::loadId).toList();
    }

    void remove(List<Long> loadIds) throws SQLException {
        for (long loadId : loadIds) {
            connection.execute("delete from " + location.sqlName() + " where load_id = ?", loadId);
        }
    }

    long nextId() throws SQLException {
        return connection.dialect().nextId(connection.jdbc, sequence());
    }

    void add(long loadId, Load load, TableLocation table, long rowCount, Instant now) throws SQLException {
        connection.execute(
                "insert into " + location.sqlName()
                        + " (load_id, feed, path, version, sha256, etl_date, table_name, row_count,"
                        + " loaded_at, attempt_id, table_schema) values (?, ?, ?, ?, ?, cast(? as date), ?, ?, ?, ?, ?)",
                loadId,
                load.feed(),
                load.path(),
                load.version(),
                load.sha256(),
                load.businessDate().toString(),
                load.table().toString(),
                rowCount,
                connection.dialect().instant(now),
                load.attemptId(),
                table.schema());
    }

    private String sequence() {
        return location.sqlSchema() + "." + TableName.LOAD_IDS;
    }
}
