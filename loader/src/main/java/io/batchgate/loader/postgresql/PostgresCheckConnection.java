package io.batchgate.loader.postgresql;

import io.batchgate.loader.spi.CheckFinding;
import io.batchgate.loader.spi.TableName;
import io.batchgate.loader.sql.CheckConnection;
import io.batchgate.loader.sql.CheckConnection.Right;
import io.batchgate.loader.sql.Sql;
import io.batchgate.loader.sql.SqlDialect;
import io.batchgate.loader.sql.TableLocation;
import io.batchgate.message.Message;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** A check's connection to PostgreSQL. */
final class PostgresCheckConnection extends CheckConnection {
    /** A name cannot be cast to regclass without the right to use its schema. */
    private static final String RELATION =
            "select 1 from pg_class c join pg_namespace n on n.oid = c.relnamespace where n.nspname = ? and c.relname = ? and ";

    PostgresCheckConnection(Connection jdbc, SqlDialect dialect) {
        super(jdbc, dialect, new PostgresCatalog(jdbc, false));
    }

    @Override
    protected List<CheckFinding> faults() throws SQLException {
        return holds("current_setting('transaction_read_only') = 'on'")
                ? List.of(CheckFinding.difference(Message.of("loader.check.read-only")))
                : List.of();
    }

    /** Whoever creates a table has all rights on it. */
    @Override
    protected List<String> grantsToUse(TableLocation table, Set<Right> rights) throws SQLException {
        if (!table.schemaExists()) {
            return onDatabase("CREATE");
        }
        List<String> grants = new ArrayList<>(onSchema(table, "USAGE"));
        if (!table.exists()) {
            grants.addAll(onSchema(table, "CREATE"));
            return grants;
        }
        StringJoiner lacking = new StringJoiner(", ");
        for (Right right : rights) {
            if (!relationHas(table.schema(), table.name(), "has_table_privilege(c.oid, '" + right + "')")) {
                lacking.add(right.name());
            }
        }
        if (lacking.length() > 0) {
            grants.add(grant(lacking + " ON " + table.sqlName()));
        }
        if (rights.contains(Right.INSERT)) {
            for (String sequence : unusableSerials(table)) {
                grants.add(grant("USAGE ON SEQUENCE " + sequence));
            }
        }
        return grants;
    }

    @Override
    protected List<String> grantsToAlter(TableLocation table) throws SQLException {
        return relationHas(table.schema(), table.name(), "pg_has_role(c.relowner, 'USAGE')")
                ? List.of()
                : List.of("ALTER TABLE %s OWNER TO %s;".formatted(table.sqlName(), user()));
    }

    /** The gateway creates the sequence only together with the log. */
    @Override
    protected List<String> grantsForIds(TableLocation log) throws SQLException {
        String ids = log.sqlSchema() + "." + TableName.LOAD_IDS;
        String grant = grant("USAGE ON SEQUENCE " + ids);
        if (!relationHas(log.schema(), TableName.LOAD_IDS, "true")) {
            String create = "CREATE SEQUENCE %1$s; SELECT setval(%2$s, max(load_id)) FROM %3$s;"
                    .formatted(ids, Sql.literal(ids), log.sqlName());
            return log.exists() ? List.of(create, grant) : List.of();
        }
        return relationHas(
                        log.schema(),
                        TableName.LOAD_IDS,
                        "case when c.relkind = 'S' then has_sequence_privilege(c.oid, 'USAGE, UPDATE') end")
                ? List.of()
                : List.of(grant);
    }

    @Override
    protected List<String> grantsForTemporaryTables() throws SQLException {
        return onDatabase("TEMPORARY");
    }

    @Override
    public void close() {
        Sql.discard(jdbc);
    }

    /** The sequences of the table's defaults from which the user may not draw. */
    private List<String> unusableSerials(TableLocation table) throws SQLException {
        return Sql.texts(jdbc, """
                select format('%I.%I', sn.nspname, s.relname)
                from pg_class c join pg_namespace n on n.oid = c.relnamespace
                join pg_attrdef a on a.adrelid = c.oid
                join pg_depend d on d.classid = cast('pg_attrdef' as regclass) and d.objid = a.oid
                  and d.refclassid = cast('pg_class' as regclass)
                join pg_class s on s.oid = d.refobjid join pg_namespace sn on sn.oid = s.relnamespace
                where n.nspname = ? and c.relname = ?
                  and case when s.relkind = 'S' then not has_sequence_privilege(s.oid, 'USAGE, UPDATE') end""", table.schema(), table.name());
    }

    private List<String> onSchema(TableLocation table, String right) throws SQLException {
        return holds("has_schema_privilege(?, ?)", table.schema(), right)
                ? List.of()
                : List.of(grant(right + " ON SCHEMA " + table.sqlSchema()));
    }

    private List<String> onDatabase(String right) throws SQLException {
        return holds("has_database_privilege(current_database(), ?)", right)
                ? List.of()
                : List.of(grant(right + " ON DATABASE " + Sql.identifier(jdbc.getCatalog())));
    }

    private boolean relationHas(String schema, String name, String condition) throws SQLException {
        return Sql.hasRows(jdbc, RELATION + condition, schema, name);
    }

    private boolean holds(String condition, Object... values) throws SQLException {
        return Sql.hasRows(jdbc, "select 1 where " + condition, values);
    }

    private String grant(String what) throws SQLException {
        return "GRANT " + what + " TO " + user() + ";";
    }

    private String user() throws SQLException {
        return Sql.identifier(Sql.texts(jdbc, "select current_user").get(0));
    }
}
