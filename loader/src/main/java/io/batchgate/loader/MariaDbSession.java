package io.batchgate.loader;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** A load's transaction on MariaDB or MySQL. */
final class MariaDbSession implements Session {
    private static final String STAGING = "etl$staging";

    /** CREATE TABLE commits, so a table has such a name until its first load has too. */
    private static final String HIDDEN = "etl$new$";

    private static final Set<String> OWN_TABLES = Set.of(LoadLog.NAME.table(), AppliedFiles.NAME);

    /** Notes count as warnings, since rounding is only a note. */
    private static final String SETTINGS = """
            set sql_mode = 'ANSI_QUOTES,STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION,NO_AUTO_VALUE_ON_ZERO',
                sql_notes = 1, max_error_count = 64, sql_quote_show_create = 1, sql_safe_updates = 0, unique_checks = 1,
                sql_select_limit = 18446744073709551615, lock_wait_timeout = %1$s, innodb_lock_wait_timeout = %1$s""";

    private final Connection connection;
    private final MariaDbLocks locks;
    private final MariaDbDefinitions definitions;
    private final String currentSchema;

    MariaDbSession(Connection connection, Duration lockWait) throws SQLException {
        this.connection = connection;
        this.locks = new MariaDbLocks(connection, lockWait);
        boolean mariaDb = connection.getMetaData().getDatabaseProductVersion().contains("MariaDB");
        this.definitions = new MariaDbDefinitions(mariaDb ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin");
        // A stricter isolation would hide what a lock's last holder committed.
        Sql.execute(connection, "set session transaction isolation level read committed");
        Sql.execute(connection, SETTINGS.formatted(Math.max(1, lockWait.toSeconds())));
        this.currentSchema = texts("select coalesce(database(), '')").get(0);
        if (currentSchema.isEmpty()) {
            throw new MariaDbFailures.Refusal(
                    "The URL names no database to hold the log. Write jdbc:mariadb://HOST:PORT/DATABASE.");
        }
    }

    @Override
    public Connection connection() {
        return connection;
    }

    @Override
    public List<Table> locate(List<TableName> names) throws SQLException {
        List<Table> tables = new ArrayList<>();
        for (TableName name : names) {
            String schema = Objects.requireNonNullElse(name.schema(), currentSchema);
            List<String> engines = status("engine", schema, name.table());
            String stored = name.table();
            if (engines.isEmpty() && !OWN_TABLES.contains(stored)) {
                // Whoever works on the hidden table holds this until it has its name.
                locks.lock("new " + schema + "." + stored);
                if (status("engine", schema, stored).isEmpty()) {
                    stored = HIDDEN
                            + UUID.nameUUIDFromBytes(stored.getBytes(UTF_8))
                                    .toString()
                                    .replace("-", "");
                }
                engines = status("engine", schema, stored);
            }
            boolean exists = !engines.isEmpty();
            boolean schemaExists = exists
                    || !texts("select schema_name from information_schema.schemata where schema_name = ?", schema)
                            .isEmpty();
            Table table = new Table(schema, name.table(), Sql.identifier(schema), schemaExists, exists, stored);
            if (exists && !engines.get(0).equals("InnoDB")) {
                throw new MariaDbFailures.Refusal(
                        "%s is not an InnoDB table, so a load could not be undone. Mend it with: ALTER TABLE %s ENGINE = InnoDB;"
                                .formatted(name, MariaDbDefinitions.name(table)));
            }
            tables.add(table);
        }
        return tables;
    }

    @Override
    public void lock(String name) throws SQLException {
        locks.lock(name);
    }

    @Override
    public void lockShared(String name) throws SQLException {
        locks.lockShared(name);
    }

    @Override
    public List<TableColumn> describe(Table table) throws SQLException {
        // Takes the metadata lock, which keeps ALTER out until the transaction ends.
        texts("select 1 from " + table.sqlName() + " limit 0 for update");
        return MariaDbColumn.of(connection, table).stream()
                .map(MariaDbColumn::asTableColumn)
                .toList();
    }

    @Override
    public String typeName(ColumnType type) {
        return definitions.typeName(type);
    }

    @Override
    public boolean commitsOnDefinition() {
        return true;
    }

    @Override
    public void create(Table table, String columns, List<String> keys) throws SQLException {
        define("create table " + table.sqlName() + definitions.body(columns, keys) + " comment "
                + Sql.literal(TableDefinition.MARK));
    }

    @Override
    public void createOwn(Table table, String columns) throws SQLException {
        define("create table " + table.sqlName() + definitions.body(columns, List.of()));
    }

    /** MySQL has no sequences, so a table gives out the ids. */
    @Override
    public void createLog(Table log, String ids, String columns) throws SQLException {
        define("create table if not exists " + ids
                + definitions.body("load_id bigint auto_increment primary key", List.of()));
        define("create table " + log.sqlName() + definitions.body(columns, List.of("path")));
    }

    @Override
    public long nextId(String ids) throws SQLException {
        Sql.execute(connection, "insert into " + ids + " values (null)");
        return Sql.number(connection, "select last_insert_id()");
    }

    @Override
    public String instantType() {
        return "datetime(6)";
    }

    /** As text in UTC, which neither the driver nor the server shifts. */
    @Override
    public Object instant(Instant time) {
        return DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT)
                .format(time.atOffset(ZoneOffset.UTC));
    }

    @Override
    public String comment(Table table) throws SQLException {
        return String.join("", status("table_comment", table.schema(), table.storedName()));
    }

    /** CREATE and DROP of a temporary table commit nothing, but indexing it later would. */
    @Override
    public Table staging(String columns, List<String> keys) throws SQLException {
        Table staging = new Table(currentSchema, STAGING, Sql.identifier(currentSchema), true, true);
        Sql.execute(connection, "drop temporary table if exists " + staging.sqlName());
        Sql.execute(connection, "create temporary table " + staging.sqlName() + definitions.body(columns, keys));
        return staging;
    }

    @Override
    public String addColumnStatement(Table table, String column, String type) {
        return "ALTER TABLE %s ADD COLUMN %s %s;"
                .formatted(MariaDbDefinitions.name(table), MariaDbQuoting.quoted(column), type);
    }

    @Override
    public String retypeStatement(Table table, String column, String type) throws SQLException {
        String createTable = Sql.list(connection, "show create table " + table.sqlName(), row -> row.getString(2))
                .get(0);
        return definitions.retype(table, createTable, column, type);
    }

    /** Compares text under the table's collation, so that its index serves, and then exactly. */
    @Override
    public String sameKey(Table table, List<String> keys) throws SQLException {
        Map<String, String> inexact = new HashMap<>();
        for (MariaDbColumn column : MariaDbColumn.of(connection, table)) {
            if (column.collation() != null && !column.collation().equals(definitions.exactCollation())) {
                inexact.put(column.name(), column.collation());
            }
        }
        return keys.stream()
                .map(key -> inexact.containsKey(key)
                        ? "t.%1$s = s.%1$s collate %2$s and t.%1$s collate %3$s = s.%1$s"
                                .formatted(Sql.identifier(key), inexact.get(key), definitions.exactCollation())
                        : "t.%1$s = s.%1$s".formatted(Sql.identifier(key)))
                .collect(Collectors.joining(" and "));
    }

    @Override
    public String updateStatement(Table table, Table staging, List<String> columns, String condition) {
        String assignments = columns.stream()
                .map(name -> "t.%1$s = s.%1$s".formatted(Sql.identifier(name)))
                .collect(Collectors.joining(", "));
        return "update %s t join %s s on %s set %s"
                .formatted(table.sqlName(), staging.sqlName(), condition, assignments);
    }

    @Override
    public String deleteStatement(Table table, Table staging, String condition) {
        return "delete t from %s t join %s s on %s".formatted(table.sqlName(), staging.sqlName(), condition);
    }

    @Override
    public Copied copy(Copy copy, RowSource rows) throws SQLException, IOException {
        return LoadDataSink.copy(connection, copy, rows);
    }

    @Override
    public void reveal(Table table) throws SQLException {
        if (!table.storedName().equals(table.name())
                && !status("engine", table.schema(), table.storedName()).isEmpty()) {
            define("rename table " + table.sqlName() + " to " + table.sqlSchema() + "." + Sql.identifier(table.name()));
        }
    }

    /** Locks outlive a commit. */
    @Override
    public void begin() throws SQLException {
        locks.releaseAll();
    }

    /** Says so itself, since the driver skips a commit where it believes that no transaction is open. */
    @Override
    public void commit() throws SQLException {
        Sql.execute(connection, "commit and no chain no release");
    }

    @Override
    public void close() {
        Sql.discard(connection);
    }

    private List<String> status(String column, String schema, String table) throws SQLException {
        return texts(
                "select coalesce(" + column + ", '') from information_schema.tables"
                        + " where table_schema = ? and table_name = ?",
                schema,
                table);
    }

    private List<String> texts(String sql, Object... parameters) throws SQLException {
        return Sql.list(connection, sql, row -> row.getString(1), parameters);
    }
}
