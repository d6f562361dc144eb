package io.batchgate.loader.duckdb;

import io.batchgate.loader.spi.TableName;
import io.batchgate.loader.sql.Sql;
import io.batchgate.loader.sql.TableCatalog;
import io.batchgate.loader.sql.TableColumn;
import io.batchgate.loader.sql.TableLocation;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** DuckDB's tables. */
record DuckDbCatalog(Connection connection) implements TableCatalog {
    private static final String DEFAULT_SCHEMA = "main";
    private static final TableLocation STAGING =
            new TableLocation(DEFAULT_SCHEMA, "etl_staging", "temp.main", true, true);

    private static final String LOCATE = """
            select current_database(),
                   exists (from duckdb_schemas() where database_name = current_database() and lower(schema_name) = $1),
                   exists (from duckdb_tables() where database_name = current_database()
                           and lower(schema_name) = $1 and lower(table_name) = $2)""";

    /** Names the catalog too, since a schema with the name of the file would be ambiguous. */
    @Override
    public List<TableLocation> locate(List<TableName> names) throws SQLException {
        List<TableLocation> tables = new ArrayList<>();
        for (TableName name : names) {
            String schema = Objects.requireNonNullElse(name.schema(), DEFAULT_SCHEMA);
            Sql.RowReader<TableLocation> location = row -> {
                String sqlSchema = Sql.identifier(row.getString(1)) + "." + Sql.identifier(schema);
                return new TableLocation(schema, name.table(), sqlSchema, row.getBoolean(2), row.getBoolean(3));
            };
            tables.addAll(Sql.list(connection, LOCATE, location, schema, name.table()));
        }
        return tables;
    }

    @Override
    public String comment(TableLocation table) throws SQLException {
        return String.join("", Sql.texts(connection, """
                select coalesce(comment, '') from duckdb_tables()
                where database_name = current_database() and lower(schema_name) = ? and lower(table_name) = ?""", table.schema(), table.name()));
    }

    @Override
    public Map<String, String> defaults(TableLocation table) throws SQLException {
        return Sql.pairs(connection, """
                select lower(column_name), column_default from duckdb_columns()
                where database_name = current_database() and lower(schema_name) = ? and lower(table_name) = ?
                    and upper(column_default) <> 'NULL'""", table.schema(), table.name());
    }

    @Override
    public TableLocation staging(String columns, List<String> keys) throws SQLException {
        Sql.execute(connection, "create or replace temporary table %s (%s)".formatted(STAGING.name(), columns));
        return STAGING;
    }

    @Override
    public List<TableColumn> columns(TableLocation table) throws SQLException {
        return Sql.list(
                connection,
                "describe " + table.sqlName(),
                row -> TableColumn.parse(
                        row.getString("column_name").toLowerCase(Locale.ROOT), row.getString("column_type")));
    }
}
