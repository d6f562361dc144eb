package io.batchgate.loader.duckdb;

import io.batchgate.loader.sql.ErrorClassifier;
import io.batchgate.loader.sql.PostgresStyleDialect;
import io.batchgate.loader.sql.Sql;
import io.batchgate.loader.sql.TableLocation;
import io.batchgate.validator.layout.ColumnType;
import java.sql.Connection;
import java.util.List;
import java.util.Optional;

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

    @Override
    public Optional<String> checksum(Connection connection, TableLocation table, List<String> columns) {
        // The hash of several values combines theirs too simply for a sum, so it is hashed again.
        return Optional.of("sum(hash(hash(" + Sql.join(columns, name -> "t." + name, ", ") + ")))");
    }
}
