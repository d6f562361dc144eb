package io.batchgate.loader;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Properties;

/** Connects to a MariaDB or MySQL server. Each load has a connection of its own, whose end frees its locks. */
final class MariaDbBackend implements Backend {
    static {
        // The driver logs every error of the server, with the field's value in it.
        System.setProperty("mariadb.logging.disable", "true");
    }

    private final Database database;
    private final Duration lockWait;
    private final boolean shared;
    private final MariaDbFailures failures;

    MariaDbBackend(Database database, Duration lockWait, boolean shared) {
        this.shared = shared;
        this.database = database;
        this.lockWait = lockWait;
        this.failures = new MariaDbFailures(database.name());
    }

    @Override
    public Session open() throws SQLException, WarehouseException {
        Connection connection = connect(true);
        try {
            if (shared) {
                // The server ends the load of a gateway that is frozen, so that another can take its locks.
                Sql.execute(connection, "set wait_timeout = 20, net_read_timeout = 20");
            }
            return new MariaDbSession(connection, lockWait);
        } catch (SQLException e) {
            Sql.discard(connection);
            throw e;
        }
    }

    @Override
    public WarehouseException explain(SQLException failure) {
        return failures.ofLoad(failure);
    }

    @Override
    public JobConnection connectForJob() throws WarehouseException {
        return new MariaDbJobConnection(connect(false), failures);
    }

    @Override
    public void query(String sql, Duration patience, QuerySink sink) throws WarehouseException, IOException {
        try (Connection connection = connect(false)) {
            MariaDbQuery.run(connection, sql, sink);
        } catch (SQLException e) {
            throw failures.ofQuery(e);
        }
    }

    @Override
    public void close() {}

    /** People's SQL never runs where LOAD DATA LOCAL is allowed, so it cannot name one of the gateway's files. */
    private Connection connect(boolean forLoad) throws WarehouseException {
        Properties properties = new Properties();
        properties.setProperty("connectTimeout", "10000");
        if (database.user() != null) {
            properties.setProperty("user", database.user());
        }
        if (database.password() != null) {
            properties.setProperty("password", database.password());
        }
        // These come last, so that they win over the URL's own.
        String url = database.url() + (database.url().contains("?") ? "&" : "?") + "allowLocalInfile=" + forLoad
                + "&allowMultiQueries=false&useAffectedRows=false&transactionReplay=false&autocommit=false";
        try {
            return new org.mariadb.jdbc.Driver().connect(url, properties);
        } catch (SQLException e) {
            throw failures.ofLoad(e);
        } catch (IllegalArgumentException e) {
            throw new WarehouseException("The URL of the database " + database.name() + " cannot be read.", false);
        }
    }
}
