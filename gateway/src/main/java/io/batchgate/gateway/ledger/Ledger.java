package io.batchgate.gateway.ledger;

import static java.util.Objects.requireNonNull;
import static org.sqlite.SQLiteConfig.SynchronousMode.FULL;
import static org.sqlite.SQLiteConfig.SynchronousMode.NORMAL;
import static org.sqlite.SQLiteConfig.TransactionMode.DEFERRED;
import static org.sqlite.SQLiteConfig.TransactionMode.IMMEDIATE;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.batchgate.gateway.settings.LedgerSettings;
import io.batchgate.gateway.settings.SettingsException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.springframework.core.SpringProperties;
import org.springframework.jdbc.core.StatementCreatorUtils;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionTemplate;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** The truth about every upload, version and step. A transaction that has returned survives any crash. */
public final class Ledger implements AutoCloseable {
    /** The number of the last migration. */
    static final int FORMAT = 1;

    static {
        // Otherwise Spring asks the driver for each NULL parameter's type, which SQLite answers with an exception.
        SpringProperties.setFlag(StatementCreatorUtils.IGNORE_GETPARAMETERTYPE_PROPERTY_NAME);
    }

    private static final int READERS = 4;
    private static final int BUSY_TIMEOUT_MILLIS = 30_000;

    private final Path log;
    private final Access reading;
    private final Access writing;
    private final TaskQueue tasks;
    private final Chores chores;
    private final List<HikariDataSource> pools;

    private record Access(TransactionTemplate transactions, Books books) {
        static Access to(DataSource source, TaskQueue tasks, Clock clock) {
            return new Access(
                    new TransactionTemplate(new DataSourceTransactionManager(source)),
                    new Books(JdbcClient.create(source), tasks, clock));
        }

        <T> T inTransaction(Function<Books, T> work) {
            return requireNonNull(transactions.execute(status -> work.apply(books)));
        }
    }

    private Ledger(Path file, DataSource reader, DataSource writer, List<HikariDataSource> pools, Clock clock) {
        this.log = file.resolveSibling(file.getFileName() + "-wal");
        this.tasks = new TaskQueue(new TransactionAwareDataSourceProxy(writer), clock);
        this.chores = new Chores(new TransactionAwareDataSourceProxy(writer), clock);
        this.reading = Access.to(reader, tasks, clock);
        this.writing = Access.to(writer, tasks, clock);
        this.pools = pools;
    }

    /** Opens a ledger for a gateway, making or migrating it first. */
    public static Ledger open(LedgerSettings settings, Clock clock) {
        Path file = settings.file();
        migrate(file);
        // One writing connection: threads queue for it in turn, where SQLite's own waiting would sleep and poll.
        HikariDataSource writer = pool("ledger-writer", sqlite(file, IMMEDIATE, NORMAL), 1);
        HikariDataSource reader = pool("ledger-reader", sqlite(file, DEFERRED, FULL), READERS);
        return new Ledger(file, reader, writer, List.of(reader, writer), clock);
    }

    /** Opens a ledger for a command, whether or not its gateway runs. Empty if no gateway has made it yet. */
    public static Optional<Ledger> attach(LedgerSettings settings, Clock clock) {
        Path file = settings.file();
        if (Files.notExists(file)) {
            return Optional.empty();
        }
        if (!Files.isReadable(file)) {
            throw new SettingsException("the ledger " + file + " cannot be read; run this as the gateway's user");
        }
        DataSource reader = sqlite(file, DEFERRED, FULL);
        int format = formatOf(JdbcClient.create(reader));
        if (format == 0) {
            return Optional.empty();
        }
        if (format != FORMAT) {
            throw new SettingsException("the ledger " + file + " was written by "
                    + (format > FORMAT
                            ? "a newer Batchgate; use that one"
                            : "an older Batchgate; start 'batchgate serve' once, which migrates it"));
        }
        return Optional.of(
                new Ledger(file, new StatementCache(reader), sqlite(file, IMMEDIATE, FULL), List.of(), clock));
    }

    /** Opens a ledger for a command, making it first if no gateway has. */
    public static Ledger attachOrMake(LedgerSettings settings, Clock clock) throws IOException {
        if (attach(settings, clock).isEmpty()) {
            settings.makeData();
            migrate(settings.file());
        }
        return attach(settings, clock).orElseThrow();
    }

    /** Reads from one consistent moment. */
    public <T> T read(Function<Books, T> work) {
        return reading.inTransaction(work);
    }

    /** Changes all or nothing, with no other change in between. */
    public <T> T write(Function<Books, T> work) {
        return Aftermath.following(() -> {
            T result = writing.inTransaction(work);
            syncLog();
            return result;
        });
    }

    public void change(Consumer<Books> work) {
        write(books -> {
            work.accept(books);
            return true;
        });
    }

    public Chores chores() {
        return chores;
    }

    public TaskQueue tasks() {
        return tasks;
    }

    @Override
    public void close() {
        pools.forEach(HikariDataSource::close);
    }

    /**
     * Does for a gateway's commit what {@code synchronous=FULL} would, but after the write lock has been released. So
     * the next writer need not wait for the disk, and one sync serves all commits before it. A command's connections
     * come and go, and the log with them, so they leave it to SQLite.
     */
    private void syncLog() {
        if (pools.isEmpty()) {
            return;
        }
        try (FileChannel channel = FileChannel.open(log)) {
            channel.force(false);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int formatOf(JdbcClient sql) {
        boolean begun = sql.sql("select count(*) from sqlite_master where name = 'flyway_schema_history'")
                        .query(Integer.class)
                        .single()
                > 0;
        return begun
                ? sql.sql("select coalesce(max(cast(version as integer)), 0) from flyway_schema_history where success")
                        .query(Integer.class)
                        .single()
                : 0;
    }

    private static void migrate(Path file) {
        try {
            Flyway.configure()
                    .dataSource(sqlite(file, DEFERRED, FULL))
                    .locations("classpath:io/batchgate/gateway/ledger/sqlite")
                    // By default Flyway would open a ledger from a newer release.
                    .ignoreMigrationPatterns(new String[0])
                    .load()
                    .migrate();
        } catch (FlywayException e) {
            throw new SettingsException("the ledger " + file + " cannot be opened; it is damaged, or was written by a"
                    + " newer Batchgate: " + String.valueOf(e.getMessage()).strip());
        }
    }

    private static DataSource sqlite(Path file, SQLiteConfig.TransactionMode mode, SQLiteConfig.SynchronousMode sync) {
        SQLiteConfig config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        config.setSynchronous(sync);
        config.setTransactionMode(mode);
        config.setBusyTimeout(BUSY_TIMEOUT_MILLIS);
        config.enforceForeignKeys(true);
        config.setGetGeneratedKeys(false);
        SQLiteDataSource source = new SQLiteDataSource(config);
        source.setUrl("jdbc:sqlite:" + file.toUri());
        return source;
    }

    private static HikariDataSource pool(String name, DataSource source, int size) {
        HikariConfig config = new HikariConfig();
        config.setPoolName(name);
        config.setDataSource(new StatementCache(source));
        config.setMaximumPoolSize(size);
        // The log goes when the last connection closes.
        config.setMaxLifetime(0);
        config.setConnectionTimeout(2L * BUSY_TIMEOUT_MILLIS);
        return new HikariDataSource(config);
    }
}
