package io.batchgate.loader;

import io.batchgate.validator.layout.ColumnType;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** The table in each warehouse that records every committed load, replaced ones included. */
final class LoadLog {
    static final TableName NAME = new TableName(null, "etl_load_log");

    private final Session session;
    private final Table place;
    private final Connection connection;
    private final String log;
    private final String sequence;

    record Entry(long loadId, String attemptId, String sha256, long rowCount) {}

    LoadLog(Session session, Table log) {
        this.session = session;
        this.place = log;
        this.connection = session.connection();
        this.log = log.sqlName();
        this.sequence = log.sqlSchema() + ".etl_load_ids";
    }

    /** The sequence outlives a dropped log, so that an id never comes to mean the rows of two loads. */
    void create() throws SQLException {
        session.createLog(place, sequence, """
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
                table_schema %1$s not null""".formatted(session.typeName(ColumnType.TEXT), session.instantType()));
    }

    /** The loads of a path into a table, however their feed spelled its name, oldest first. */
    List<Entry> entries(Table table, String path) throws SQLException {
        record Row(String schema, String tableName, Entry entry) {}
        Set<String> spellings = Set.of(table.name(), table.qualifiedName().toString());
        // The path is the only condition, which lets DuckDB use the index too.
        List<Row> rows = Sql.list(
                connection,
                "select table_schema, table_name, load_id, attempt_id, sha256, row_count from " + log
                        + " where path = ?",
                row -> new Row(
                        row.getString(1),
                        row.getString(2),
                        new Entry(row.getLong(3), row.getString(4), row.getString(5), row.getLong(6))),
                path);
        return rows.stream()
                .filter(row -> row.schema().equals(table.schema()) && spellings.contains(row.tableName()))
                .map(Row::entry)
                .sorted(Comparator.comparingLong(Entry::loadId))
                .toList();
    }

    static List<Long> ids(List<Entry> entries) {
        return entries.stream().map(Entry::loadId).toList();
    }

    void remove(List<Long> loadIds) throws SQLException {
        for (long loadId : loadIds) {
            Sql.execute(connection, "delete from " + log + " where load_id = ?", loadId);
        }
    }

    long nextId() throws SQLException {
        return session.nextId(sequence);
    }

    void add(long loadId, Load load, Table table, long rowCount, Instant now) throws SQLException {
        Sql.execute(
                connection,
                "insert into " + log + " (load_id, feed, path, version, sha256, etl_date, table_name, row_count,"
                        + " loaded_at, attempt_id, table_schema) values (?, ?, ?, ?, ?, cast(? as date), ?, ?, ?, ?, ?)",
                loadId,
                load.feed(),
                load.path(),
                load.version(),
                load.sha256(),
                load.businessDate().toString(),
                load.table().toString(),
                rowCount,
                session.instant(now),
                load.attemptId(),
                table.schema());
    }
}
