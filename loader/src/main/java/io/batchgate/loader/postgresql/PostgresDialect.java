package io.batchgate.loader.postgresql;

import io.batchgate.loader.sql.ErrorClassifier;
import io.batchgate.loader.sql.PostgresStyleDialect;
import io.batchgate.loader.sql.Sql;
import io.batchgate.loader.sql.TableLocation;
import io.batchgate.validator.layout.ColumnType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.postgresql.PGConnection;

/** PostgreSQL's SQL. */
record PostgresDialect(ErrorClassifier errors) implements PostgresStyleDialect {
    private static final int MAX_VARCHAR = 10_485_760;

    @Override
    public String typeName(Connection connection, ColumnType type) throws SQLException {
        boolean beyondVarchar =
                type.kind() == ColumnType.Kind.VARCHAR && (countsBytes(connection) || type.size() > MAX_VARCHAR);
        return beyondVarchar ? "text" : type.toString();
    }

    /** The information schema would hide the key from a login that may only read the table. */
    @Override
    public String describeTable(String schemaOrNull, String table) {
        return """
                select a.attname, case t.typtype when 'd' then format_type(t.typbasetype, t.typtypmod)
                                                 else format_type(a.atttypid, a.atttypmod) end,
                       a.attnotnull or t.typnotnull,
                       exists (select from pg_constraint k where k.conrelid = a.attrelid and k.contype = 'p' and a.attnum = any (k.conkey))
                from pg_attribute a join pg_type t on t.oid = a.atttypid
                where a.attrelid = to_regclass(concat_ws('.', quote_ident(%s), quote_ident(%s))) and a.attnum > 0 and not a.attisdropped
                order by a.attnum""".formatted(schemaOrNull, table);
    }

    /** Whether a varchar's length counts bytes. The driver knows that without a round trip. */
    static boolean countsBytes(Connection connection) throws SQLException {
        return "SQL_ASCII".equals(connection.unwrap(PGConnection.class).getParameterStatus("server_encoding"));
    }

    /** Any write gives a row the id of its transaction, which is much quicker to add up than values. A view has no such ids. */
    @Override
    public Optional<String> checksum(Connection connection, TableLocation table, List<String> columns)
            throws SQLException {
        return Sql.hasRows(
                        connection,
                        "select 1 from pg_class where oid = cast(? as regclass) and relkind in ('r', 'p')",
                        table.sqlName())
                ? Optional.of("sum(cast(cast(t.xmin as text) as bigint))")
                : Optional.empty();
    }
}
