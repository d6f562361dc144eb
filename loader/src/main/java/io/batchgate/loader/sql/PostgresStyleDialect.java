package io.batchgate.loader.sql;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The SQL that DuckDB has taken over from PostgreSQL. */
public abstract class PostgresStyleDialect implements SqlDialect {
    @Override
    public Quoting quoting() {
        return new PostgresStyleQuoting();
    }

    @Override
    public String standardType(String declared) {
        return declared;
    }

    @Override
    public String instantType() {
        return "timestamp with time zone";
    }

    @Override
    public Object instant(Instant time) {
        return time.atOffset(ZoneOffset.UTC);
    }

    @Override
    public boolean hasTransactionalDdl() {
        return true;
    }

    @Override
    public List<String> createTable(TableLocation table, String columns, List<String> keys, @Nullable String comment) {
        return comment == null
                ? List.of(create(table, columns))
                : List.of(
                        create(table, columns), "comment on table " + table.sqlName() + " is " + Sql.literal(comment));
    }

    @Override
    public List<String> createLog(TableLocation log, String ids, String columns) {
        return List.of(
                "create sequence if not exists " + ids,
                create(log, columns),
                "create index etl_load_log_path on " + log.sqlName() + " (path)");
    }

    @Override
    public long nextId(Connection connection, String ids) throws SQLException {
        return Sql.number(connection, "select nextval(" + Sql.literal(ids) + ")");
    }

    @Override
    public String addColumn(TableLocation table, String column, String type) {
        return "ALTER TABLE %s ADD COLUMN %s %s;".formatted(table.sqlName(), Sql.identifier(column), type);
    }

    @Override
    public String changeType(Connection connection, TableLocation table, String column, String type) {
        return "ALTER TABLE %1$s ALTER COLUMN %2$s TYPE %3$s USING CAST(%2$s AS %3$s);"
                .formatted(table.sqlName(), Sql.identifier(column), type);
    }

    @Override
    public String sameKey(Connection connection, TableLocation table, List<String> keys) {
        return Sql.join(keys, key -> "t." + key + " = s." + key, " and ");
    }

    @Override
    public String update(TableLocation table, TableLocation staging, List<String> columns, String condition) {
        String assignments = Sql.join(columns, name -> name + " = s." + name, ", ");
        return "update %s t set %s from %s s where %s"
                .formatted(table.sqlName(), assignments, staging.sqlName(), condition);
    }

    @Override
    public String delete(TableLocation table, TableLocation staging, String condition) {
        return "delete from %s t using %s s where %s".formatted(table.sqlName(), staging.sqlName(), condition);
    }

    @Override
    public String orderedSubquery(String query) {
        return query;
    }

    private static String create(TableLocation table, String columns) {
        return "create table " + table.sqlName() + " (" + columns + ")";
    }
}
