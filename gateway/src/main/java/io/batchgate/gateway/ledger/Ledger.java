package io.batchgate.gateway.ledger;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.LedgerSettings;
import io.batchgate.gateway.store.Keyring;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.CannotCreateTransactionException;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The truth about every upload, version and step. A transaction that has returned survives any crash. One that throws
 * may still have committed. While the ledger cannot be reached, it throws an UncheckedIOException.
 */
public final class Ledger implements AutoCloseable {

    /** After a server's restart, each pooled connection may fail once. */
    private static final int MOST_TRIES = 8;

    private final String nodeId = UUID.randomUUID().toString();
    private final RunningWork runningWork = new RunningWork();
    private final ConnectionStability stability;
    private final Engine engine;
    private final Engine.DataSources sources;
    private final Access reading;
    private final Access writing;
    private final TaskQueue tasks;
    private final RecurringTasks recurringTasks;

    private record Access(TransactionTemplate transactions, LedgerSql sql, LedgerTransaction tx) {
        static Access to(DataSource source, TaskQueue tasks, Keyring keys, Clock clock) {
            LedgerSql sql = new LedgerSql(source, clock, keys);
            return new Access(
                    new TransactionTemplate(new DataSourceTransactionManager(source)),
                    sql,
                    new LedgerTransaction(sql, tasks));
        }
    }

    private Ledger(Engine engine, Engine.DataSources sources, LedgerSettings settings, Clock clock) {
        Keyring keys = Keyring.of(settings.keys());
        DataSource inChange = new TransactionAwareDataSourceProxy(sources.writer());
        this.stability = new ConnectionStability(clock);
        this.engine = engine;
        this.sources = sources;
        this.tasks = new TaskQueue(inChange, sources.scheduler(), stability, clock);
        this.recurringTasks =
                new RecurringTasks(inChange, sources.scheduler(), new DeadTaskHandler<>(stability, clock), clock);
        this.reading = Access.to(sources.reader(), tasks, keys, clock);
        this.writing = Access.to(sources.writer(), tasks, keys, clock);
    }

    /** Opens a ledger for a gateway, making or migrating it first. It refuses a data folder that is another's. */
    public static Ledger open(LedgerSettings settings, Clock clock) throws IOException {
        FolderClaim.requireNoOther(settings);
        settings.createDataFolder();
        Engine engine = Engine.of(settings);
        LedgerFormat.migrate(engine);
        try {
            if (settings.isOutsideDataFolder()) {
                Ledger brief = new Ledger(engine, engine.forCommand(), settings, clock);
                FolderClaim claim = new FolderClaim(brief.writing.sql());
                brief.change(tx -> claim.chooseId());
                brief.change(tx -> claim.mark(settings));
            }
            return new Ledger(engine, engine.forGateway(), settings, clock);
        } catch (RuntimeException e) {
            throw Outage.explainAtStart(engine, e);
        }
    }

    /** Opens a ledger for a command, whether or not a gateway runs. Empty if none has made it yet. */
    public static Optional<Ledger> attach(LedgerSettings settings, Clock clock) {
        FolderClaim.requireNoOther(settings);
        Engine engine = Engine.of(settings);
        try {
            return LedgerFormat.isThere(engine)
                    ? Optional.of(new Ledger(engine, engine.forCommand(), settings, clock))
                    : Optional.empty();
        } catch (RuntimeException e) {
            throw Outage.explainAtStart(engine, e);
        }
    }

    /** Opens a ledger for a command, making it first if no gateway has. */
    public static Ledger attachOrMake(LedgerSettings settings, Clock clock) throws IOException {
        if (attach(settings, clock).isEmpty()) {
            open(settings, clock).close();
        }
        return attach(settings, clock).orElseThrow();
    }

    /** Brings a ledger that no gateway uses, such as a copy of a backup's, to the current format. */
    public static void migrate(LedgerSettings settings) throws IOException {
        LedgerFormat.migrate(Engine.of(settings));
    }

    /** Whether other gateways may be working on it too. */
    public boolean isShared() {
        return engine instanceof PostgresEngine;
    }

    /** False during an outage and for a moment after it, when other gateways only seem to be dead. */
    public boolean isStable() {
        return stability.isStable();
    }

    /** This gateway's name in the ledger. It is new at each start. */
    public String nodeId() {
        return nodeId;
    }

    /** Reads from one consistent moment. It may be tried more than once. */
    public <T> T read(Function<LedgerTransaction, T> work) {
        return retrying(
                () -> true, () -> requireNonNull(reading.transactions().execute(status -> work.apply(reading.tx()))));
    }

    /** Changes all or nothing, with no other change in between. */
    public <T> T write(Function<LedgerTransaction, T> work) {
        return write(work, result -> false);
    }

    /**
     * The same, but a change that {@code canWait} shares the sync of the next one, and a power cut may undo it until then.
     * One that is followed by anything outside the ledger never waits.
     */
    public <T> T write(Function<LedgerTransaction, T> work, Predicate<T> canWait) {
        return TransactionCallbacks.following(() -> {
            T result = commit(work);
            if (!canWait.test(result) || TransactionCallbacks.areWaiting()) {
                sync();
            }
            return result;
        });
    }

    /** Makes every change so far durable. */
    public void sync() {
        sources.sync().run();
    }

    public void change(Consumer<LedgerTransaction> work) {
        write(tx -> {
            work.accept(tx);
            return true;
        });
    }

    /** Rewrites the database's files, so that they keep nothing that was deleted or replaced. Nobody else may use it meanwhile. */
    void compact() {
        engine.compact();
    }

    /** For a command that changes the data folder. Throws if that is marked as another ledger's. */
    public void requireNotForeign(LedgerSettings settings) {
        change(tx -> new FolderClaim(writing.sql()).requireNotForeign(settings));
    }

    /** Ties a ledger that lives apart to this data folder alone, at its next opening. Any others had only the gateways' own files. */
    public void releaseOtherFolders(LedgerSettings settings) {
        change(tx -> new FolderClaim(writing.sql()).releaseAll(settings));
    }

    public RunningWork runningWork() {
        return runningWork;
    }

    /**
     * Fits the stored timers to a clock that has been set back.
     *
     * @param setBack zero if this process has seen no jump, which may still have come before its start
     */
    public void rewindTimers(Duration setBack) {
        change(tx -> {
            new Timers(writing.sql(), tx).rewind(setBack);
            recurringTasks.rewind(setBack);
        });
        if (!setBack.isZero()) {
            // db-scheduler sleeps until a time on the clock.
            tasks.poll();
            recurringTasks.poll();
        }
    }

    public RecurringTasks recurringTasks() {
        return recurringTasks;
    }

    public TaskQueue tasks() {
        return tasks;
    }

    @Override
    public void close() {
        sources.closing().forEach(Runnable::run);
    }

    private <T> T commit(Function<LedgerTransaction, T> work) {
        AtomicBoolean untouched = new AtomicBoolean(true);
        return retrying(
                untouched::get,
                () -> requireNonNull(writing.transactions().execute(status -> {
                    engine.lock(writing.sql());
                    untouched.set(false);
                    return work.apply(writing.tx());
                })));
    }

    /** Only a connection that has gone stale is worth another try. Getting a new one has had its own wait. */
    private <T> T retrying(BooleanSupplier harmless, Supplier<T> transaction) {
        for (int tries = 1; ; tries++) {
            try {
                T result = transaction.get();
                stability.noteContact();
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
