package io.batchgate.loader.postgresql;

import io.batchgate.loader.spi.TableName;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.loader.sql.Sql;
import io.batchgate.loader.sql.TableCatalog;
import io.batchgate.loader.sql.TableColumn;
import io.batchgate.loader.sql.TableLocation;
import io.batchgate.message.Message;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** PostgreSQL's tables. */
final class PostgresCatalog implements TableCatalog {
    private static final TableLocation STAGING = new TableLocation("pg_temp", "etl_staging", "pg_temp", true, true);

    /** Reads the catalog itself, since the cache behind to_regclass may not yet know of a table that is just made. */
    private static final String LOCATE = """
            select %s, n.nspname, array_position(current_schemas(false), n.nspname),
                   exists (select from pg_class c where c.relnamespace = n.oid and c.relname = %s)
            from pg_namespace n where n.nspname = %s""";

    private static final String DESCRIBE = """
            select a.attname, case t.typtype when 'd' then format_type(t.typbasetype, t.typtypmod)
                                             else format_type(a.atttypid, a.atttypmod) end
            from pg_attribute a join pg_type t on t.oid = a.atttypid
            where a.attrelid = cast(%s as regclass) and a.attnum > 0 and not a.attisdropped order by a.attnum""";

    private final Connection connection;
    private final boolean locks;
    private @Nullable String stagingColumns;

    /** Takes {@code locks} as false for a look that no write follows. */
    PostgresCatalog(Connection connection, boolean locks) {
        this.locks = locks;
        this.connection = connection;
    }

    @Override
    public List<TableLocation> locate(List<TableName> names) throws SQLException, WarehouseException {
        record SchemaCandidate(int index, String schema, int searchOrder, boolean exists) {}
        StringJoiner sql = new StringJoiner(" union all ");
        for (int index = 0; index < names.size(); index++) {
            TableName name = names.get(index);
            String schemas = name.schema() == null ? "any (current_schemas(false))" : literal(name.schema());
            sql.add(LOCATE.formatted(index, literal(name.table()), schemas));
        }
        List<SchemaCandidate> candidates = Sql.list(
                connection,
                sql.toString(),
                row -> new SchemaCandidate(row.getInt(1), row.getString(2), row.getInt(3), row.getBoolean(4)));
        candidates.sort(Comparator.comparing((SchemaCandidate one) -> !one.exists())
                .thenComparing(SchemaCandidate::searchOrder));

        List<TableLocation> tables = new ArrayList<>();
        for (TableName name : names) {
            Optional<SchemaCandidate> best = candidates.stream()
                    .filter(one -> one.index() == tables.size())
                    .findFirst();
            String schema = best.isPresent() ? best.get().schema() : name.schema();
            if (schema == null) {
                throw new WarehouseException(Message.of("loader.no-schema-on-search-path", name));
            }
            boolean exists = best.isPresent() && best.get().exists();
            tables.add(new TableLocation(schema, name.table(), Sql.identifier(schema), best.isPresent(), exists));
        }
        return tables;
    }

    @Override
    public String comment(TableLocation table) throws SQLException {
        String sql = "select coalesce(obj_description(cast(? as regclass), 'pg_class'), '')";
        return Sql.texts(connection, sql, table.sqlName()).get(0);
    }

    @Override
    public Map<String, String> defaults(TableLocation table) throws SQLException {
        return Sql.pairs(connection, """
                select name, expression from (
                    select a.attname as name, case when a.attidentity <> '' then 'identity'
                        else coalesce(pg_get_expr(d.adbin, d.adrelid), t.typdefault) end as expression
                    from pg_attribute a join pg_type t on t.oid = a.atttypid
                        left join pg_attrdef d on d.adrelid = a.attrelid and d.adnum = a.attnum
                    where a.attrelid = cast(? as regclass) and a.attnum > 0) columns
                where expression not like 'NULL%'""", table.sqlName());
    }

    /** Uses the table again if it can, since each one that a transaction creates holds locks until its end. */
    @Override
    public TableLocation staging(String columns, List<String> keys) throws SQLException {
        if (columns.equals(stagingColumns)) {
            Sql.execute(connection, "truncate " + STAGING.sqlName());
        } else {
            if (stagingColumns != null) {
                Sql.execute(connection, "drop table " + STAGING.sqlName());
            }
            Sql.execute(connection, "create temporary table %s (%s) on commit drop".formatted(STAGING.name(), columns));
            stagingColumns = columns;
        }
        return STAGING;
    }

    @Override
    public void analyze(TableLocation table, List<String> columns) throws SQLException {
        Sql.execute(connection, "analyze %s (%s)".formatted(table.sqlName(), Sql.identifiers(columns)));
    }

    @Override
    public void indexFirstRows(TableLocation table, List<String> keys) throws SQLException {
        Sql.execute(connection, "create index on %s (%s)".formatted(table.sqlName(), Sql.identifiers(keys)));
        analyze(table, keys);
    }

    @Override
    public List<TableColumn> columns(TableLocation table) throws SQLException {
        boolean countsBytes = PostgresDialect.countsBytes(connection);
        String lock = locks ? "lock table only " + table.sqlName() + " in row exclusive mode; " : "";
        return Sql.list(connection, lock + DESCRIBE.formatted(literal(table.sqlName())), row -> {
            TableColumn column = TableColumn.parse(row.getString(1), row.getString(2));
            return countsBytes ? column.countingBytes() : column;
        });
    }

    private String literal(String text) throws SQLException {
        return "'" + connection.unwrap(PGConnection.class).escapeLiteral(text) + "'";
    }
}
