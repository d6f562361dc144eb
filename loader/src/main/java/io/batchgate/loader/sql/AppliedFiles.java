package io.batchgate.loader.sql;

import io.batchgate.loader.spi.TableChange;
import io.batchgate.validator.layout.ColumnType;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** One table's part of {@code etl_table_files}, which lists the files whose changes are in the table now. The log keeps history. */
record AppliedFiles(LoadConnection connection, TableLocation location, TableLocation table) {

    void create() throws SQLException {
        String columns = """
                load_id bigint primary key,
                table_schema %1$s not null,
                table_name %1$s not null,
                path %1$s not null,
                sha256 %1$s not null,
                attempt_id %1$s not null,
                row_count bigint not null,
                missing_keys bigint not null""".formatted(connection.typeName(ColumnType.TEXT));
        connection.executeAll(connection.dialect().createTable(location, columns, List.of(), null));
    }

    List<TableChange.Applied> list() throws SQLException {
        return select(entries(), table.schema(), table.name());
    }

    /** These loads, whichever table they are listed for. */
    List<TableChange.Applied> find(Set<Long> loadIds) throws SQLException {
        return select("from " + location.sqlName() + " where " + Sql.in("load_id", loadIds));
    }

    void put(TableChange.Applied file) throws SQLException {
        remove(file.path());
        connection.execute(
                "insert into " + location.sqlName() + " (load_id, table_schema, table_name, path, sha256, attempt_id,"
                        + " row_count, missing_keys) values (?, ?, ?, ?, ?, ?, ?, ?)",
                file.loadId(),
                table.schema(),
                table.name(),
                file.path(),
                file.sha256(),
                file.attemptId(),
                file.rows(),
                file.missingKeys());
    }

    void remove(String path) throws SQLException {
        connection.execute("delete " + entries() + " and path = ?", table.schema(), table.name(), path);
    }

    void clear() throws SQLException {
        connection.execute("delete " + entries(), table.schema(), table.name());
    }

    private List<TableChange.Applied> select(String from, Object... values) throws SQLException {
        String query =
                "select load_id, path, sha256, attempt_id, row_count, missing_keys " + from + " order by load_id";
        Sql.RowReader<TableChange.Applied> file = row -> new TableChange.Applied(
                row.getLong(1), row.getString(2), row.getString(3), row.getString(4), row.getLong(5), row.getLong(6));
        return Sql.list(connection.jdbc, query, file, values);
    }

    private String entries() {
        return "from " + location.sqlName() + " where table_schema = ? and table_name = ?";
    }
}
