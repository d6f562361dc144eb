package io.batchgate.loader;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.rows.RowBatch;
import io.batchgate.validator.rows.RowSink;
import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** A load's transaction on PostgreSQL. */
final class PostgresSession implements Session {
    private static final int MAX_VARCHAR = 10_485_760;
    private static final int BEGIN_TIMEOUT_MILLIS = 10_000;
    private static final Table STAGING = new Table("pg_temp", "etl_staging", "pg_temp", true, true);

    /**
     * A stricter isolation would hide what a lock's last holder committed. Notices that nobody reads would stall a COPY.
     * Keep-alive frees the locks of a gateway whose machine has died. A commit that is not on disk could be lost after
     * the ledger has called it done.
     */
    private static final String BEGIN = """
            set transaction isolation level read committed;
            select set_config('lock_timeout', ?, true),
                   set_config('client_min_messages', 'error', true),
                   set_config('tcp_keepalives_idle', '60', true),
                   set_config('tcp_keepalives_interval', '10', true),
                   case current_setting('synchronous_commit')
                       when 'off' then set_config('synchronous_commit', 'on', true) end""";

    /** Reads the catalog itself, since the cache behind to_regclass may not yet know of a table that is just made. */
    private static final String LOCATE = """
            select %s, n.nspname, array_position(current_schemas(false), n.nspname),
                   exists (select from pg_class c where c.relnamespace = n.oid and c.relname = %s)
            from pg_namespace n where n.nspname = %s""";

    private static final String DESCRIBE = """
            lock table only %s in row exclusive mode;
            select a.attname, case t.typtype when 'd' then format_type(t.typbasetype, t.typtypmod)
                                             else format_type(a.atttypid, a.atttypmod) end
            from pg_attribute a join pg_type t on t.oid = a.atttypid
            where a.attrelid = cast(%s as regclass) and a.attnum > 0 and not a.attisdropped""";

    private final Connection connection;
    private final PGConnection postgres;
    private final Duration lockWait;
    private final Consumer<Connection> keep;
    private final boolean countsBytes;
    private boolean committed;
    private @Nullable String stagingColumns;

    /** Takes {@code keep} as where the connection goes if it is fit for another load. */
    PostgresSession(Connection connection, Duration lockWait, Consumer<Connection> keep) throws SQLException {
        this.connection = connection;
        this.postgres = connection.unwrap(PGConnection.class);
        this.lockWait = lockWait;
        this.keep = keep;
        this.countsBytes = "SQL_ASCII".equals(postgres.getParameterStatus("server_encoding"));
    }

    @Override
    public Connection connection() {
        return connection;
    }

    /** Also shows whether a kept connection still works, so it must not wait long on a dead one. */
    @Override
    public void begin() throws SQLException {
        committed = false;
        stagingColumns = null;
        int usualTimeout = connection.getNetworkTimeout();
        connection.setNetworkTimeout(Runnable::run, BEGIN_TIMEOUT_MILLIS);
        Sql.execute(connection, BEGIN, Math.max(1, lockWait.toMillis()) + "ms");
        connection.setNetworkTimeout(Runnable::run, usualTimeout);
    }

    @Override
    public List<Table> locate(List<TableName> names) throws SQLException, WarehouseException {
        record Candidate(int index, String schema, int searchOrder, boolean exists) {}
        StringJoiner sql = new StringJoiner(" union all ");
        for (int index = 0; index < names.size(); index++) {
            TableName name = names.get(index);
            String schemas = name.schema() == null ? "any (current_schemas(false))" : literal(name.schema());
            sql.add(LOCATE.formatted(index, literal(name.table()), schemas));
        }
        List<Candidate> candidates = Sql.list(
                connection,
                sql.toString(),
                row -> new Candidate(row.getInt(1), row.getString(2), row.getInt(3), row.getBoolean(4)));
        candidates.sort(Comparator.comparing((Candidate one) -> !one.exists()).thenComparing(Candidate::searchOrder));

        List<Table> tables = new ArrayList<>();
        for (TableName name : names) {
            Optional<Candidate> best = candidates.stream()
                    .filter(one -> one.index() == tables.size())
                    .findFirst();
            String schema = best.isPresent() ? best.get().schema() : name.schema();
            if (schema == null) {
                throw new WarehouseException(
                        "The database's user has no schema on its search path to hold " + name
                                + ". Create one, or name one with currentSchema in the URL.",
                        false);
            }
            boolean exists = best.isPresent() && best.get().exists();
            tables.add(new Table(schema, name.table(), Sql.identifier(schema), best.isPresent(), exists));
        }
        return tables;
    }

    /** Two names with one hash would only wait for each other. */
    @Override
    public void lock(String name) throws SQLException {
        Sql.execute(connection, "select pg_advisory_xact_lock(?)", lockKey(name));
    }

    @Override
    public void lockShared(String name) throws SQLException {
        Sql.execute(connection, "select pg_advisory_xact_lock_shared(?)", lockKey(name));
    }

    @Override
    public String comment(Table table) throws SQLException {
        return Sql.list(
                        connection,
                        "select coalesce(obj_description(cast(? as regclass), 'pg_class'), '')",
                        row -> row.getString(1),
                        table.sqlName())
                .get(0);
    }

    /** Uses the table again if it can, since each one that a transaction creates holds locks until its end. */
    @Override
    public Table staging(String columns, List<String> keys) throws SQLException {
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
    public void analyze(Table table, List<String> columns) throws SQLException {
        Sql.execute(connection, "analyze %s (%s)".formatted(table.sqlName(), Sql.identifiers(columns)));
    }

    @Override
    public void indexFirstRows(Table table, List<String> keys) throws SQLException {
        Sql.execute(connection, "create index on %s (%s)".formatted(table.sqlName(), Sql.identifiers(keys)));
        analyze(table, keys);
    }

    @Override
    public List<TableColumn> describe(Table table) throws SQLException {
        return Sql.list(connection, DESCRIBE.formatted(table.sqlName(), literal(table.sqlName())), row -> {
            TableColumn column = TableColumn.parse(row.getString(1), row.getString(2));
            return countsBytes ? column.countingBytes() : column;
        });
    }

    @Override
    public String typeName(ColumnType type) {
        boolean beyondVarchar = type.kind() == ColumnType.Kind.VARCHAR && (countsBytes || type.size() > MAX_VARCHAR);
        return beyondVarchar ? "text" : type.toString();
    }

    @Override
    public Copied copy(Copy copy, RowSource rows) throws SQLException, IOException {
        BinaryCopyEncoder encoder = new BinaryCopyEncoder(rows.columns(), copy);
        CopyIn stream = postgres.getCopyAPI().copyIn("copy " + copy.sqlTarget() + " from stdin (format binary)");
        write(stream, BinaryCopyEncoder.header());
        long read = SinkFailure.unwrapping(rows, new RowSink<ByteBuffer>() {
            @Override
            public ByteBuffer prepare(RowBatch batch) {
                return encoder.encode(batch);
            }

            @Override
            public void accept(ByteBuffer encoded) throws IOException {
                try {
                    write(stream, encoded);
                } catch (SQLException e) {
                    throw new SinkFailure(e);
                }
            }
        });
        write(stream, BinaryCopyEncoder.trailer());
        return new Copied(read, stream.endCopy());
    }

    @Override
    public void commit() throws SQLException {
        connection.commit();
        committed = true;
    }

    /** Closing undoes a transaction in any state, a COPY that is under way included. */
    @Override
    public void close() {
        if (committed) {
            keep.accept(connection);
        } else {
            Sql.discard(connection);
        }
    }

    private static long lockKey(String name) {
        return UUID.nameUUIDFromBytes(("batchgate " + name).getBytes(UTF_8)).getLeastSignificantBits();
    }

    private String literal(String text) throws SQLException {
        return "'" + postgres.escapeLiteral(text) + "'";
    }

    @SuppressWarnings("ByteBufferBackingArray") // The encoder's buffers each wrap a whole array.
    private static void write(CopyIn stream, ByteBuffer bytes) throws SQLException {
        stream.writeToCopy(bytes.array(), 0, bytes.position());
    }
}
