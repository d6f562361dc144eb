package io.batchgate.loader.mariadb;

import io.batchgate.loader.spi.Database;
import io.batchgate.loader.spi.QuerySink;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.loader.sql.Connector;
import io.batchgate.loader.sql.JobConnection;
import io.batchgate.loader.sql.LoadConnection;
import io.batchgate.loader.sql.Sql;
import io.batchgate.loader.sql.SqlDialect;
import io.batchgate.message.Message;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Properties;

/** The connections to a MariaDB or MySQL server. Each load has a connection of its own, whose end frees its locks. */
final class MariaDbConnector implements Connector {
    static {
        // The driver logs every error of the server, with the field's value in it.
        System.setProperty("mariadb.logging.disable", "true");
    }

    private final Database database;
    private final Duration lockWait;
    private final boolean shared;
    private final SqlDialect dialect;

    MariaDbConnector(Database database, Duration lockWait, boolean shared) {
        this.shared = shared;
        this.database = database;
        this.lockWait = lockWait;
        this.dialect = new MariaDbDialect(new MariaDbErrors(database.name()));
    }

    @Override
    public SqlDialect dialect() {
        return dialect;
    }

    @Override
    public LoadConnection connectForLoad() throws SQLException, WarehouseException {
        Connection connection = connect(true);
        try {
            if (shared) {
                // The server ends the load of a gateway that is frozen, so that another can take its locks.
                Sql.execute(connection, "set wait_timeout = 20, net_read_timeout = 20");
            }
            return MariaDbLoadConnection.prepare(connection, dialect, lockWait);
        } catch (SQLException | WarehouseException e) {
            Sql.discard(connection);
            throw e;
        }
    }

    @Override
    public JobConnection connectForJob() throws WarehouseException {
        return new MariaDbJobConnection(connect(false));
    }

    @Override
    public void query(String sql, Duration wait, QuerySink sink) throws SQLException, WarehouseException, IOException {
        try (Connection connection = connect(false)) {
            MariaDbQuery.run(connection, sql, sink);
        }
    }

    @Override
    public void close() {}

    /** People's SQL never runs where LOAD DATA LOCAL is allowed, so it cannot name one of the gateway's files. */
    private Connection connect(boolean forLoad) throws WarehouseException {
        Properties properties = Sql.credentials(database);
        properties.setProperty("connectTimeout", "10000");

        // These come last, so that they win over the URL's own.
        String url = database.url() + (database.url().contains("?") ? "&" : "?") + "allowLocalInfile=" + forLoad
                + "&allowMultiQueries=false&useAffectedRows=false&transactionReplay=false&autocommit=false";
        try {
            return new org.mariadb.jdbc.Driver().connect(url, properties);
        } catch (SQLException e) {
            throw dialect.errors().of(e);
        } catch (IllegalArgumentException e) {
            throw new WarehouseException(Message.of("loader.url-unusable", database.name()), false);
        }
    }
}
