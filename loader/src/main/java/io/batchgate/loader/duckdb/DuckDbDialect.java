package io.batchgate.loader.duckdb;

import io.batchgate.loader.sql.ErrorClassifier;
import io.batchgate.loader.sql.PostgresStyleDialect;
import io.batchgate.validator.layout.ColumnType;
import java.sql.Connection;

/** DuckDB's SQL. */
record DuckDbDialect(ErrorClassifier errors) implements PostgresStyleDialect {
    @Override
    public String typeName(Connection connection, ColumnType type) {
        return type.toString();
    }

    @Override
    public String describeTable(String schemaOrNull, String table) {
        return """
                select c.column_name, c.data_type, not c.is_nullable,
                       exists (from duckdb_constraints() k where k.database_oid = c.database_oid and k.table_oid = c.table_oid
                               and k.constraint_type = 'PRIMARY KEY' and list_contains(k.constraint_column_names, c.column_name))
                from duckdb_columns() c
                where c.database_name = current_database() and lower(c.schema_name) = coalesce(%s, 'main') and lower(c.table_name) = %s
                order by c.column_index""".formatted(schemaOrNull, table);
    }
}
