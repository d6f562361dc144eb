package io.batchgate.loader;

import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** A load's transaction on DuckDB. */
final class DuckDbSession implements Session {
    private static final String DEFAULT_SCHEMA = "main";
    private static final Table STAGING = new Table(DEFAULT_SCHEMA, "etl_staging", "temp.main", true, true);

    private static final String LOCATE = """
            select current_database(),
                   exists (from duckdb_schemas() where database_name = current_database() and lower(schema_name) = $1),
                   exists (from duckdb_tables() where database_name = current_database()
                           and lower(schema_name) = $1 and lower(table_name) = $2)""";

    private final DuckDbFile file;
    private final Connection connection;
    private final Duration lockWait;
    private final List<String> locks = new ArrayList<>();
    private final List<String> sharedLocks = new ArrayList<>();
    private boolean committed;

    DuckDbSession(DuckDbFile file, Connection connection, Duration lockWait) {
        this.file = file;
        this.connection = connection;
        this.lockWait = lockWait;
    }

    @Override
    public Connection connection() {
        return connection;
    }

    @Override
    public void begin() throws SQLException {
        committed = false;
        Sql.execute(connection, "begin");
    }

    /** Names the catalog too, since a schema with the name of the file would be ambiguous. */
    @Override
    public List<Table> locate(List<TableName> names) throws SQLException {
        List<Table> tables = new ArrayList<>();
        for (TableName name : names) {
            String schema = Objects.requireNonNullElse(name.schema(), DEFAULT_SCHEMA);
            tables.addAll(Sql.list(
                    connection,
                    LOCATE,
                    row -> new Table(
                            schema,
                            name.table(),
                            Sql.identifier(row.getString(1)) + "." + Sql.identifier(schema),
                            row.getBoolean(2),
                            row.getBoolean(3)),
                    schema,
                    name.table()));
        }
        return tables;
    }

    /** A transaction sees the database as it was at its start, so it starts again once it has the lock. */
    @Override
    public void lock(String name) throws SQLException {
        Sql.execute(connection, "rollback");
        file.lock(name, lockWait);
        locks.add(name);
        begin();
    }

    @Override
    public void lockShared(String name) throws SQLException {
        Sql.execute(connection, "rollback");
        file.lockShared(name, lockWait);
        sharedLocks.add(name);
        begin();
    }

    @Override
    public String comment(Table table) throws SQLException {
        return String.join("", Sql.list(connection, """
                select coalesce(comment, '') from duckdb_tables()
                where database_name = current_database() and lower(schema_name) = ? and lower(table_name) = ?""", row -> row.getString(1), table.schema(), table.name()));
    }

    @Override
    public Table staging(String columns, List<String> keys) throws SQLException {
        Sql.execute(connection, "create or replace temporary table %s (%s)".formatted(STAGING.name(), columns));
        return STAGING;
    }

    @Override
    public List<TableColumn> describe(Table table) throws SQLException {
        return Sql.list(
                connection,
                "describe " + table.sqlName(),
                row -> TableColumn.parse(
                        row.getString("column_name").toLowerCase(Locale.ROOT), row.getString("column_type")));
    }

    @Override
    public String typeName(ColumnType type) {
        return type.toString();
    }

    @Override
    public Copied copy(Copy copy, RowSource rows) throws SQLException, IOException {
        try (DuckDbSpool spool = new DuckDbSpool(connection, copy, rows.columns(), file.spoolFolder())) {
            long read = SinkFailure.unwrapping(rows, spool);
            return new Copied(read, spool.finish());
        }
    }

    @Override
    public void commit() throws SQLException {
        Sql.execute(connection, "commit");
        committed = true;
        unlock();
    }

    @Override
    public void close() {
        file.release(connection, committed);
        unlock();
    }

    private void unlock() {
        file.unlock(locks, sharedLocks);
        sharedLocks.clear();
        locks.clear();
    }
}
