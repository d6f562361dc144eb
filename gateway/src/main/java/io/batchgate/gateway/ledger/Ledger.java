package io.batchgate.gateway.ledger;

import static java.util.Objects.requireNonNull;

import com.zaxxer.hikari.HikariDataSource;
import io.batchgate.gateway.settings.LedgerSettings;
import java.io.IOException;
import java.time.Clock;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.core.SpringProperties;
import org.springframework.jdbc.core.StatementCreatorUtils;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.CannotCreateTransactionException;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The truth about every upload, version and step. A transaction that has returned survives any crash. One that throws
 * may still have committed. While the ledger cannot be reached, it throws an UncheckedIOException.
 */
public final class Ledger implements AutoCloseable {
    static {
        // Otherwise Spring asks the driver for each NULL parameter's type, which SQLite answers with an exception.
        SpringProperties.setFlag(StatementCreatorUtils.IGNORE_GETPARAMETERTYPE_PROPERTY_NAME);
    }

    /** After a server's restart, each pooled connection may fail once. */
    private static final int MOST_TRIES = 8;

    private final String nodeId = UUID.randomUUID().toString();
    private final Steadiness steadiness = new Steadiness();
    private final Engine engine;
    private final Engine.Ways ways;
    private final Access reading;
    private final Access writing;
    private final TaskQueue tasks;
    private final Chores chores;

    private record Access(TransactionTemplate transactions, JdbcClient sql, Books books) {
        static Access to(DataSource source, TaskQueue tasks, Clock clock) {
            JdbcClient sql = JdbcClient.create(source);
            return new Access(
                    new TransactionTemplate(new DataSourceTransactionManager(source)),
                    sql,
                    new Books(sql, tasks, clock));
        }
    }

    private Ledger(Engine engine, Engine.Ways ways, Clock clock) {
        DataSource inChange = new TransactionAwareDataSourceProxy(ways.writer());
        this.engine = engine;
        this.ways = ways;
        this.tasks = new TaskQueue(inChange, ways.scheduler(), steadiness, clock);
        this.chores = new Chores(inChange, ways.scheduler(), new Revival<>(steadiness, clock), clock);
        this.reading = Access.to(ways.reader(), tasks, clock);
        this.writing = Access.to(ways.writer(), tasks, clock);
    }

    /** Opens a ledger for a gateway, making or migrating it first. It refuses a data folder that is another's. */
    public static Ledger open(LedgerSettings settings, Clock clock) throws IOException {
        FolderClaim.requireNoOther(settings);
        settings.makeData();
        Engine engine = Engine.of(settings);
        Format.migrate(engine);
        if (settings.isApart()) {
            Ledger brief = new Ledger(engine, engine.forCommand(), clock);
            FolderClaim claim = new FolderClaim(brief.writing.sql());
            brief.change(books -> claim.chooseId());
            brief.change(books -> claim.mark(settings));
        }
        return new Ledger(engine, engine.forGateway(), clock);
    }

    /** Opens a ledger for a command, whether or not a gateway runs. Empty if none has made it yet. */
    public static Optional<Ledger> attach(LedgerSettings settings, Clock clock) {
        FolderClaim.requireNoOther(settings);
        Engine engine = Engine.of(settings);
        try {
            return Format.isThere(engine)
                    ? Optional.of(new Ledger(engine, engine.forCommand(), clock))
                    : Optional.empty();
        } catch (RuntimeException e) {
            throw Outage.explain(engine, e);
        }
    }

    /** Opens a ledger for a command, making it first if no gateway has. */
    public static Ledger attachOrMake(LedgerSettings settings, Clock clock) throws IOException {
        if (attach(settings, clock).isEmpty()) {
            open(settings, clock).close();
        }
        return attach(settings, clock).orElseThrow();
    }

    /** Whether other gateways may be working on it too. */
    public boolean isShared() {
        return engine instanceof PostgresEngine;
    }

    /** False during an outage and for a moment after it, when other gateways only seem to be dead. */
    public boolean isSteady() {
        return steadiness.isSteady();
    }

    /** This gateway's name in the ledger. It is new at each start. */
    public String nodeId() {
        return nodeId;
    }

    /** Reads from one consistent moment. It may be tried more than once. */
    public <T> T read(Function<Books, T> work) {
        return retrying(
                () -> true,
                () -> requireNonNull(reading.transactions().execute(status -> work.apply(reading.books()))));
    }

    /** Changes all or nothing, with no other change in between. */
    public <T> T write(Function<Books, T> work) {
        AtomicBoolean untouched = new AtomicBoolean(true);
        return Aftermath.following(() -> {
            T result = retrying(
                    untouched::get,
                    () -> requireNonNull(writing.transactions().execute(status -> {
                        engine.lock(writing.sql());
                        untouched.set(false);
                        return work.apply(writing.books());
                    })));
            ways.sync().run();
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
        ways.pools().forEach(HikariDataSource::close);
    }

    /** Only a connection that has gone stale is worth another try. Getting a new one has had its own wait. */
    private <T> T retrying(BooleanSupplier harmless, Supplier<T> transaction) {
        for (int tries = 1; ; tries++) {
            try {
                T result = transaction.get();
                steadiness.noteContact();
                return result;
            } catch (RuntimeException e) {
                RuntimeException failure = Outage.explain(engine, e);
                if (failure.equals(e)
                        || e instanceof CannotCreateTransactionException
                        || !harmless.getAsBoolean()
                        || tries == MOST_TRIES) {
                    throw failure;
                }
            }
        }
    }
}
