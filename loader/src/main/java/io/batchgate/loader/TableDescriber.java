package io.batchgate.loader;

import io.batchgate.validator.layout.Column;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a table's columns from its database's catalog, and changes nothing. */
public final class TableDescriber {
    private static final Set<String> ADDED_BY_LOADS = Set.of("etl_date", "etl_load_id");

    private static final String DUCKDB = """
            select c.column_name, c.data_type, not c.is_nullable,
                   exists (from duckdb_constraints() k where k.database_oid = c.database_oid and k.table_oid = c.table_oid
                           and k.constraint_type = 'PRIMARY KEY' and list_contains(k.constraint_column_names, c.column_name))
            from duckdb_columns() c
            where c.database_name = current_database() and lower(c.schema_name) = coalesce(%s, 'main') and lower(c.table_name) = %s
            order by c.column_index""";

    /** The information schema would hide the key from a login that may only read the table. */
    private static final String POSTGRESQL = """
            select a.attname, case t.typtype when 'd' then format_type(t.typbasetype, t.typtypmod)
                              else format_type(a.atttypid, a.atttypmod) end,
                   a.attnotnull or t.typnotnull,
                   exists (select from pg_constraint k where k.conrelid = a.attrelid and k.contype = 'p' and a.attnum = any (k.conkey))
            from pg_attribute a join pg_type t on t.oid = a.atttypid
            where a.attrelid = to_regclass(concat_ws('.', quote_ident(%s), quote_ident(%s))) and a.attnum > 0 and not a.attisdropped
            order by a.attnum""";

    private static final String MARIADB = """
            select column_name, column_type, is_nullable = 'NO', column_key = 'PRI' from information_schema.columns
            where table_schema = coalesce(%s, database()) and table_name = %s order by ordinal_position""";

    private TableDescriber() {}

    /** The columns in their order, less those that every load adds. Empty if there is no such table. */
    public static List<DescribedColumn> describe(Database database, TableName table, Duration patience)
            throws WarehouseException, IOException {
        String schema = table.schema() == null ? "null" : Sql.literal(table.schema());
        boolean mariaDb = database.url().startsWith(Database.MARIADB);
        String sql = database.url().startsWith(Database.DUCKDB)
                ? DUCKDB.formatted(schema, Sql.literal(table.table()))
                : (mariaDb ? MARIADB : POSTGRESQL).formatted(schema, Sql.literal(table.table()));
        List<DescribedColumn> columns = new ArrayList<>();
        try (Warehouse warehouse = Warehouse.of(database)) {
            warehouse.query(sql, patience, new QuerySink() {
                @Override
                public void columns(List<String> names) {}

                @Override
                public void row(List<@Nullable Object> values) {
                    String declared = String.valueOf(values.get(1));
                    Object yes = mariaDb ? (Object) 1L : (Object) true;
                    columns.add(DescribedColumn.of(
                            String.valueOf(values.get(0)),
                            declared,
                            mariaDb ? MariaDbColumn.standard(declared) : declared,
                            Objects.equals(values.get(2), yes),
                            Objects.equals(values.get(3), yes)));
                }
            });
        }
        return columns.stream()
                .filter(column -> !ADDED_BY_LOADS.contains(Column.fold(column.name())))
                .toList();
    }
}
