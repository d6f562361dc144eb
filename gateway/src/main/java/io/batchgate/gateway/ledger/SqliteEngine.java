package io.batchgate.gateway.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.sqlite.SQLiteConfig.SynchronousMode.FULL;
import static org.sqlite.SQLiteConfig.SynchronousMode.NORMAL;
import static org.sqlite.SQLiteConfig.TransactionMode.DEFERRED;
import static org.sqlite.SQLiteConfig.TransactionMode.IMMEDIATE;

import com.google.common.io.Resources;
import com.zaxxer.hikari.HikariDataSource;
import io.batchgate.gateway.config.SettingsException;
import io.batchgate.message.Message;
import io.batchgate.message.MessageIOException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteOpenMode;

/** A ledger in one file, for one gateway. */
record SqliteEngine(Path file) implements Engine {
    private static final int READERS = 4;

    /** A checkpoint holds up all writers for its syncs. By SQLite's default of 1,000 pages, one would follow every few files. */
    private static final int CHECKPOINT_PAGES = 4000;

    private static final int BUSY_TIMEOUT_MILLIS = 30_000;

    @Override
    public Message name() {
        return Message.of("ledger.name", file);
    }

    @Override
    public DataSource plain() {
        return source(DEFERRED, FULL);
    }

    @Override
    public DataSources forGateway() {
        SqliteLog log = new SqliteLog(file);
        // One writing connection: threads queue for it in turn, where SQLite's own waiting would sleep and poll.
        // SQLite may replace the log's file only while that connection is closed.
        HikariDataSource writer = Engine.pool("ledger-writer", reusing(IMMEDIATE, NORMAL, log::release), 1);
        HikariDataSource reader = Engine.pool("ledger-reader", reusing(DEFERRED, FULL, () -> {}), READERS);
        return new DataSources(reader, writer, writer, log::sync, List.of(reader::close, writer::close, log::release));
    }

    /** A command's connections come and go, and the log with them, so they leave syncing to SQLite. */
    @Override
    public DataSources forCommand() {
        DataSource writer = source(IMMEDIATE, FULL);
        return new DataSources(reusing(DEFERRED, FULL, () -> {}), writer, writer, () -> {}, List.of());
    }

    /** An immediate transaction has the lock already. */
    @Override
    public void lock(LedgerSql sql) {}

    @Override
    public void compact() {
        new JdbcTemplate(plain()).execute("vacuum");
        if (number("pragma wal_checkpoint(truncate)") != 0) {
            throw new UncheckedIOException(new MessageIOException(Message.of("ledger.busy", name())));
        }
    }

    @Override
    public boolean hasHistory() {
        if (Files.notExists(file)) {
            return false;
        }
        if (!Files.isReadable(file)) {
            throw new SettingsException(Message.of("ledger.unreadable", name()));
        }
        return number("select count(*) from sqlite_master where name = 'flyway_schema_history'") > 0;
    }

    @Override
    public String tablesQuery() {
        return "select name from sqlite_master where type = 'table' and name not like 'sqlite%'";
    }

    @Override
    public FluentConfiguration complete(FluentConfiguration migrations) throws IOException {
        if (Files.notExists(file)) {
            // SQLite gives its log the same mode.
            Files.createDirectories(requireNonNull(file.getParent()));
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        }
        // A table that others refer to can be rebuilt only while foreign keys are off.
        SQLiteDataSource source = source(DEFERRED, FULL);
        source.setEnforceForeignKeys(false);
        return migrations
                .dataSource(source)
                .placeholders(Map.of(
                        "id",
                        "integer primary key",
                        "long",
                        "integer",
                        "bytes",
                        "blob",
                        "exact",
                        "text",
                        "strict",
                        "strict",
                        "keyed",
                        "strict, without rowid",
                        "position",
                        "instr",
                        "valuesFollow",
                        MessageColumn.VALUES_FOLLOW,
                        "dropVersionUpload",
                        Resources.toString(
                                Resources.getResource(SqliteEngine.class, "sqlite-drop-version-upload.sql"), UTF_8)));
    }

    private DataSource reusing(SQLiteConfig.TransactionMode mode, SQLiteConfig.SynchronousMode sync, Runnable opened) {
        return new DelegatingDataSource(source(mode, sync)) {
            @Override
            public Connection getConnection() throws SQLException {
                Connection connection = new SqliteConnection(file.toUri().toString(), config(mode, sync));
                opened.run();
                return connection;
            }
        };
    }

    private SQLiteDataSource source(SQLiteConfig.TransactionMode mode, SQLiteConfig.SynchronousMode sync) {
        SQLiteDataSource source = new SQLiteDataSource(config(mode, sync));
        source.setUrl("jdbc:sqlite:" + file.toUri());
        return source;
    }

    private static SQLiteConfig config(SQLiteConfig.TransactionMode mode, SQLiteConfig.SynchronousMode sync) {
        SQLiteConfig config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        config.setSynchronous(sync);
        config.setTransactionMode(mode);
        config.setBusyTimeout(BUSY_TIMEOUT_MILLIS);
        config.enforceForeignKeys(true);
        config.setGetGeneratedKeys(false);
        config.setWalAutocheckpoint(CHECKPOINT_PAGES);
        // The driver already lets only one thread at a time use a connection.
        config.setOpenMode(SQLiteOpenMode.NOMUTEX);
        return config;
    }
}
