package io.batchgate.loader.sql;

import io.batchgate.loader.spi.TableChange;
import io.batchgate.validator.layout.ColumnType;
import java.sql.SQLException;
import java.util.List;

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
        String sql = "select path, sha256, attempt_id, row_count, missing_keys " + entries() + " order by load_id";
        Sql.RowReader<TableChange.Applied> file = row -> new TableChange.Applied(
                row.getString(1), row.getString(2), row.getString(3), row.getLong(4), row.getLong(5));
        return Sql.list(connection.jdbc, sql, file, table.schema(), table.name());
    }

    /** The id of the load that is applied for a path, if there is one. */
    List<Long> loadIds(String path) throws SQLException {
        String sql = "select load_id " + entries() + " and path = ?";
        return Sql.list(connection.jdbc, sql, row -> row.getLong(1), table.schema(), table.name(), path);
    }

    /** Whether a row has no load's id, or that of a load which is not in here. */
    boolean missesRows() throws SQLException {
        String sql = "select 1 from %s t where not exists (select 1 %s and load_id = t.etl_load_id) limit 1";
        return Sql.hasRows(connection.jdbc, sql.formatted(table.sqlName(), entries()), table.schema(), table.name());
    }

    void put(long loadId, TableChange.Applied file) throws SQLException {
        remove(file.path());
        connection.execute(
                "insert into " + location.sqlName() + " (load_id, table_schema, table_name, path, sha256, attempt_id,"
                        + " row_count, missing_keys) values (?, ?, ?, ?, ?, ?, ?, ?)",
                loadId,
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

    private String entries() {
        return "from " + location.sqlName() + " where table_schema = ? and table_name = ?";
    }
}
