package io.batchgate.loader.postgresql;

import io.batchgate.loader.spi.Database;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.loader.sql.CheckConnection;
import io.batchgate.loader.sql.IdleTimer;
import io.batchgate.loader.sql.JobConnection;
import io.batchgate.loader.sql.LoadConnection;
import io.batchgate.loader.sql.Sql;
import io.batchgate.loader.sql.SqlDialect;
import io.batchgate.loader.sql.SqlWarehouse;
import io.batchgate.loader.sql.Watchdog;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A warehouse on a PostgreSQL server, whose connections stay open between loads that follow each other. */
final class PostgresWarehouse extends SqlWarehouse<SqlDialect> {
    /** A new session costs more than a small load. A firewall may drop one that is silent for minutes. */
    static final Duration USUAL_IDLE_TIME = Duration.ofSeconds(30);

    private final PostgresConnector connector;
    private final Watchdog watchdog;
    private final Duration idleTime;
    private final Deque<IdleConnection> idle = new ArrayDeque<>();
    private @Nullable Future<?> expiry;
    private boolean closed;

    PostgresWarehouse(
            Database database,
            Clock clock,
            Duration lockWait,
            @Nullable String owner,
            Duration probeInterval,
            Duration idleTime) {
        super(database, new PostgresDialect(new PostgresErrors(database.name())), clock, lockWait);
        this.connector = new PostgresConnector(database, owner == null ? "batchgate" : nameOf(owner));
        this.watchdog = new Watchdog(database.name(), probeInterval);
        this.idleTime = idleTime;
    }

    @Override
    protected LoadConnection connectForLoad() throws SQLException, WarehouseException {
        PostgresSession session = takeIdle();
        if (session != null) {
            try {
                return begin(session);
            } catch (SQLException stale) {
                // Whatever ended this one has most likely ended the others.
                discardIdle();
            }
        }
        return begin(connect());
    }

    @Override
    protected CheckConnection connectForCheck() throws SQLException, WarehouseException {
        PostgresSession session = connect();
        try {
            session.borrow();
            Sql.execute(
                    session.jdbc,
                    "select set_config('lock_timeout', ?, true)",
                    Math.max(1, lockWait.toMillis()) + "ms");
            return new PostgresCheckConnection(session.jdbc, dialect);
        } catch (SQLException e) {
            Sql.discard(session.jdbc);
            throw e;
        }
    }

    @Override
    protected JobConnection connectForJob() throws WarehouseException {
        PostgresSession session = connect();
        try {
            session.take();
            return new PostgresJobConnection(session);
        } catch (SQLException e) {
            Sql.discard(session.jdbc);
            throw dialect.errors().of(e);
        }
    }

    /**
     * No time-out of the server's covers a COPY whose client has stopped. A user may end its own sessions. One with no
     * transaction has no lock, and a pooler may be about to give it to another client.
     */
    @Override
    public void evict(String owner) throws WarehouseException {
        try (Connection connection = connect().jdbc) {
            Sql.execute(
                    connection,
                    "select pg_terminate_backend(pid) from pg_stat_activity"
                            + " where application_name = ? and usename = session_user and state <> 'idle'",
                    nameOf(owner));
        } catch (SQLException e) {
            throw dialect.errors().of(e);
        }
    }

    private static String nameOf(String owner) {
        return "batchgate " + owner;
    }

    @Override
    public synchronized void close() {
        closed = true;
        discardIdle();
    }

    private LoadConnection begin(PostgresSession session) throws SQLException {
        return new PostgresLoadConnection(session, dialect, lockWait, this::keep).open();
    }

    private PostgresSession connect() throws WarehouseException {
        try {
            return PostgresSession.open(connector, watchdog);
        } catch (SQLException e) {
            throw new PostgresErrors(database.name()).ofConnect(e);
        }
    }

    private synchronized void keep(PostgresSession session) {
        if (closed) {
            Sql.discard(session.jdbc);
        } else {
            idle.push(new IdleConnection(session, System.nanoTime() + idleTime.toNanos()));
            scheduleExpiry();
        }
    }

    /** Takes the one used last, so that spare ones expire when there is little work. */
    private synchronized @Nullable PostgresSession takeIdle() {
        IdleConnection last = idle.poll();
        return last == null ? null : last.session();
    }

    /** One timer serves all, since setting one for each small load would wake its thread as often. */
    private synchronized void scheduleExpiry() {
        if (expiry == null && !idle.isEmpty()) {
            expiry =
                    IdleTimer.after(Duration.ofNanos(idle.getLast().nanosLeft()).plusMillis(1), this::expire);
        }
    }

    private synchronized void expire() {
        expiry = null;
        while (!idle.isEmpty() && idle.getLast().nanosLeft() <= 0) {
            Sql.discard(idle.removeLast().session().jdbc);
        }
        scheduleExpiry();
    }

    private synchronized void discardIdle() {
        for (PostgresSession session = takeIdle(); session != null; session = takeIdle()) {
            Sql.discard(session.jdbc);
        }
    }

    private record IdleConnection(PostgresSession session, long expiryNanos) {
        long nanosLeft() {
            return expiryNanos - System.nanoTime();
        }
    }
}
