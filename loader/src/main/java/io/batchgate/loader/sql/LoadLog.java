package io.batchgate.loader.sql;

import io.batchgate.loader.spi.Load;
import io.batchgate.loader.spi.LoggedLoad;
import io.batchgate.loader.spi.TableName;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** The table in each warehouse that records every committed load, replaced ones included. */
record LoadLog(LoadConnection connection, TableLocation location) {
    static final TableName NAME = new TableName(null, TableName.LOAD_LOG);

    /** An id that is further ahead than this is another program's, and will not be reached. */
    private static final long MOST_SKIPPED_IDS = 10_000_000;

    /** The sequence outlives a dropped log, so that an id never comes to mean the rows of two loads. */
    void create() throws SQLException {
        String columns = """
                load_id %3$s not null primary key,
                feed %1$s not null,
                path %1$s not null,
                version integer not null,
                sha256 %1$s not null,
                etl_date date not null,
                table_name %1$s not null,
                row_count %3$s not null,
                loaded_at %2$s not null,
                attempt_id %1$s not null,
                table_schema %1$s not null""".formatted(
                        connection.nameType(),
                        connection.dialect().instantType(),
                        connection.typeName(RequiredColumns.ETL_LOAD_ID));
        connection.define(connection.dialect().createLog(location, sequence(), columns));
    }

    /** The loads of a path, oldest first. The path is the only condition, which lets DuckDB use the index too. */
    List<LoggedLoad> entries(TableLocation table, String path) throws SQLException {
        return where(table, "path = ?", path);
    }

    List<LoggedLoad> entries(TableLocation table, Set<Long> loadIds) throws SQLException {
        return where(table, Sql.in("load_id", loadIds));
    }

    List<LoggedLoad> entriesFrom(TableLocation table, LocalDate first) throws SQLException {
        String condition =
                "etl_date >= " + connection.dialect().date(first) + " and table_schema = ? and table_name in (?, ?)";
        return where(table, condition, table.schema(), table.name(), table.spelledInFull());
    }

    void remove(Set<Long> loadIds) throws SQLException {
        connection.execute("delete from " + location.sqlName() + " where " + Sql.in("load_id", loadIds));
    }

    void removeAll(TableLocation table) throws SQLException {
        connection.execute(
                "delete from " + location.sqlName() + " where table_schema = ? and table_name in (?, ?)",
                table.schema(),
                table.name(),
                table.spelledInFull());
    }

    /** An id that no row of the table has, even if the table was copied from a database whose ids had gone further. */
    long nextId(Load load, TableDefinition target, boolean exists) throws SQLException {
        long id = nextId();
        if (id > load.highestId() && (load.highestId() > 0 || !exists || mentions(target.table()))) {
            return id;
        }
        long highest = load.highestId();
        if (exists && target.conditions().hasLoadIds()) {
            String query = "select coalesce(max(%1$s), 0) from %2$s t where %1$s < %3$s";
            highest = Math.max(
                    highest,
                    Sql.number(
                            connection.jdbc,
                            query.formatted(
                                    target.conditions().loadId(), target.table().sqlName(), id + MOST_SKIPPED_IDS)));
        }
        if (highest < id) {
            return id;
        }
        String skip = connection.dialect().skipIds(sequence(), id, highest + 1);
        connection.apart(jdbc -> Sql.execute(jdbc, skip));
        return nextId();
    }

    long nextId() throws SQLException {
        return connection.apart(jdbc -> connection.dialect().nextId(jdbc, sequence()));
    }

    void add(long loadId, Load load, TableLocation table, long rowCount, Instant now) throws SQLException {
        connection.execute(
                "insert into " + location.sqlName()
                        + " (load_id, feed, path, version, sha256, etl_date, table_name, row_count,"
                        + " loaded_at, attempt_id, table_schema) values (?, ?, ?, ?, ?, "
                        + connection.dialect().dateParameter() + ", ?, ?, "
                        + connection.dialect().instantParameter() + ", ?, ?)",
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

    private boolean mentions(TableLocation table) throws SQLException {
        String query = "select 1 from " + location.sqlName() + " where table_schema = ? and table_name in (?, ?)";
        return connection.hasRows(query, table.schema(), table.name(), table.spelledInFull());
    }

    private List<LoggedLoad> where(TableLocation table, String condition, Object... values) throws SQLException {
        // The log has a table's name as its feed spelled it.
        Set<String> spellings = Set.of(table.name(), table.spelledInFull());
        String query = "select load_id, path, sha256, attempt_id, row_count, table_schema, table_name from "
                + location.sqlName() + " where " + condition;
        List<LoggedLoad> loads = Sql.list(
                connection.jdbc,
                query,
                row -> new LoggedLoad(
                        row.getLong(1),
                        row.getString(2),
                        row.getString(3),
                        row.getString(4),
                        row.getLong(5),
                        row.getString(6).equals(table.schema()) && spellings.contains(row.getString(7)),
                        new TableName(
                                row.getString(6),
                                row.getString(7).substring(row.getString(7).indexOf('.') + 1))),
                values);
        loads.sort(Comparator.comparingLong(LoggedLoad::loadId));
        return loads;
    }

    private String sequence() {
        return location.inSchema(TableName.LOAD_IDS);
    }
}
