package io.batchgate.loader.postgresql;

import io.batchgate.loader.spi.Database;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.loader.sql.IdleTimer;
import io.batchgate.loader.sql.JobConnection;
import io.batchgate.loader.sql.LoadConnection;
import io.batchgate.loader.sql.Sql;
import io.batchgate.loader.sql.SqlWarehouse;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Future;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/** A warehouse on a PostgreSQL server, whose connections stay open between loads that follow each other. */
final class PostgresWarehouse extends SqlWarehouse {
    private static final Duration KEEP_IDLE = Duration.ofSeconds(5);

    /** These print a URL that they cannot read, with its password. A logger keeps its filter only while it is held. */
    private static final List<Logger> URL_LOGGERS =
            List.of(Logger.getLogger("org.postgresql.Driver"), Logger.getLogger("org.postgresql.util.PGPropertyUtil"));

    static {
        URL_LOGGERS.forEach(logger -> logger.setFilter(entry -> false));
    }

    private final String applicationName;
    private final Deque<IdleConnection> idle = new ArrayDeque<>();
    private boolean closed;

    PostgresWarehouse(Database database, Clock clock, Duration lockWait, @Nullable String owner) {
        super(database, new PostgresDialect(new PostgresErrors(database.name())), clock, lockWait);
        this.applicationName = owner == null ? "batchgate" : nameOf(owner);
    }

    @Override
    protected LoadConnection connectForLoad() throws SQLException, WarehouseException {
        Connection connection = takeIdle();
        if (connection != null) {
            try {
                return begin(connection);
            } catch (SQLException stale) {
                // Whatever ended this one has most likely ended the others.
                discardIdle();
            }
        }
        return begin(connect());
    }

    @Override
    protected JobConnection connectForJob() throws WarehouseException {
        return new PostgresJobConnection(connect());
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

    private LoadConnection begin(Connection connection) throws SQLException {
        return new PostgresLoadConnection(connection, dialect, lockWait, this::keep).open();
    }

    /** The URL's own parameters win over these. */
    private Connection connect() throws WarehouseException {
        Properties properties = Sql.credentials(database);
        properties.setProperty("ApplicationName", applicationName);
        properties.setProperty("connectTimeout", "10");
        properties.setProperty("loginTimeout", "20");
        properties.setProperty("tcpKeepAlive", "true");

        try {
            // DriverManager would load every other driver too.
            Connection connection = new Driver().connect(database.url(), properties);
            connection.setAutoCommit(false);
            return connection;
        } catch (SQLException e) {
            throw new PostgresErrors(database.name()).ofConnect(e);
        }
    }

    private synchronized void keep(Connection connection) {
        if (closed) {
            Sql.discard(connection);
        } else {
            idle.push(new IdleConnection(connection, IdleTimer.after(KEEP_IDLE, () -> expire(connection))));
        }
    }

    /** Takes the one used last, so that spare ones expire when there is little work. */
    private synchronized @Nullable Connection takeIdle() {
        IdleConnection last = idle.poll();
        if (last == null) {
            return null;
        }
        last.expiry().cancel(false);
        return last.connection();
    }

    private synchronized void expire(Connection connection) {
        if (idle.removeIf(one -> one.connection().equals(connection))) {
            Sql.discard(connection);
        }
    }

    private synchronized void discardIdle() {
        for (Connection connection = takeIdle(); connection != null; connection = takeIdle()) {
            Sql.discard(connection);
        }
    }

    private record IdleConnection(Connection connection, Future<?> expiry) {}
}
