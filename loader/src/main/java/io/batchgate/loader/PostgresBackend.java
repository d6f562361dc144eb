package io.batchgate.loader;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Future;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/** Connects to a PostgreSQL server, and keeps the connections while loads keep coming. */
final class PostgresBackend implements Backend {
    private static final Duration KEEP_IDLE = Duration.ofSeconds(5);

    /** These print a URL that they cannot read, with its password. A logger keeps its filter only while it is held. */
    private static final List<Logger> URL_LOGGERS =
            List.of(Logger.getLogger("org.postgresql.Driver"), Logger.getLogger("org.postgresql.util.PGPropertyUtil"));

    static {
        URL_LOGGERS.forEach(logger -> logger.setFilter(entry -> false));
    }

    private final Database database;
    private final Duration lockWait;
    private final String applicationName;
    private final PostgresFailures failures;
    private final Deque<Kept> kept = new ArrayDeque<>();
    private boolean closed;

    PostgresBackend(Database database, Duration lockWait, @Nullable String owner) {
        this.applicationName = owner == null ? "batchgate" : nameOf(owner);
        this.database = database;
        this.lockWait = lockWait;
        this.failures = new PostgresFailures(database.name());
    }

    @Override
    public Session open() throws SQLException, WarehouseException {
        Connection connection = takeKept();
        if (connection != null) {
            try {
                return begin(connection);
            } catch (SQLException stale) {
                // Whatever ended this one has most likely ended the others.
                discardKept();
            }
        }
        return begin(connect());
    }

    @Override
    public WarehouseException explain(SQLException failure) {
        return failures.ofLoad(failure);
    }

    @Override
    public JobConnection connectForJob() throws WarehouseException {
        return new PostgresJobConnection(connect(), failures);
    }

    @Override
    public void query(String sql, Duration patience, QuerySink sink) throws WarehouseException, IOException {
        try (Connection connection = connect()) {
            PostgresQuery.run(connection, sql, sink);
        } catch (SQLException e) {
            throw failures.ofQuery(e);
        }
    }

    /** No time-out of the server's covers a COPY whose client has stopped. A user may end its own sessions. */
    @Override
    public void evict(String owner) throws WarehouseException {
        try (Connection connection = connect()) {
            Sql.execute(
                    connection,
                    "select pg_terminate_backend(pid) from pg_stat_activity where application_name = ? and usename = session_user",
                    nameOf(owner));
        } catch (SQLException e) {
            throw failures.ofLoad(e);
        }
    }

    private static String nameOf(String owner) {
        return "batchgate " + owner;
    }

    @Override
    public synchronized void close() {
        closed = true;
        discardKept();
    }

    private Session begin(Connection connection) throws SQLException {
        try {
            Session session = new PostgresSession(connection, lockWait, this::keep);
            session.begin();
            return session;
        } catch (SQLException e) {
            Sql.discard(connection);
            throw e;
        }
    }

    /** The URL's own parameters win over these. */
    private Connection connect() throws WarehouseException {
        Properties properties = new Properties();
        properties.setProperty("ApplicationName", applicationName);
        properties.setProperty("connectTimeout", "10");
        properties.setProperty("loginTimeout", "20");
        properties.setProperty("tcpKeepAlive", "true");
        if (database.user() != null) {
            properties.setProperty("user", database.user());
        }
        if (database.password() != null) {
            properties.setProperty("password", database.password());
        }
        try {
            // DriverManager would load every other driver too.
            Connection connection = new Driver().connect(database.url(), properties);
            connection.setAutoCommit(false);
            return connection;
        } catch (SQLException e) {
            throw failures.ofConnect(e);
        }
    }

    private synchronized void keep(Connection connection) {
        if (closed) {
            Sql.discard(connection);
        } else {
            kept.push(new Kept(connection, IdleTimer.after(KEEP_IDLE, () -> expire(connection))));
        }
    }

    /** Takes the one used last, so that those a lull has made spare expire. */
    private synchronized @Nullable Connection takeKept() {
        Kept last = kept.poll();
        if (last == null) {
            return null;
        }
        last.expiry().cancel(false);
        return last.connection();
    }

    private synchronized void expire(Connection connection) {
        if (kept.removeIf(one -> one.connection().equals(connection))) {
            Sql.discard(connection);
        }
    }

    private synchronized void discardKept() {
        for (Connection connection = takeKept(); connection != null; connection = takeKept()) {
            Sql.discard(connection);
        }
    }

    private record Kept(Connection connection, Future<?> expiry) {}
}
