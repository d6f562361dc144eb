package io.batchgate.gateway.ledger;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.batchgate.gateway.config.LedgerSettings;
import io.batchgate.message.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.springframework.jdbc.core.simple.JdbcClient;

/** What differs between the databases that can hold a ledger. */
interface Engine {
    static Engine of(LedgerSettings settings) {
        return settings.shared() == null ? new SqliteEngine(settings.file()) : new PostgresEngine(settings.shared());
    }

    /**
     * The connections to a ledger.
     *
     * @param scheduler for the task queue's own polling and heartbeats
     * @param sync makes the commits so far durable, if committing has not
     * @param closing frees what stays open
     */
    record DataSources(
            DataSource reader, DataSource writer, DataSource scheduler, Runnable sync, List<Runnable> closing) {}

    /** How messages call the ledger. It holds no secret. */
    Message name();

    /** Opens a new connection each time. */
    DataSource plain();

    DataSources forGateway();

    /** They keep nothing open, so a command need not close them. */
    DataSources forCommand();

    /** Runs a query for one number, outside any transaction. NULL counts as 0. */
    default long number(String query) {
        return JdbcClient.create(plain())
                .sql(query)
                .query((row, index) -> row.getLong(1))
                .single();
    }

    /** Begins a change, once every other has ended. */
    void lock(LedgerSql sql);

    /** Rewrites its files without their free space. */
    void compact();

    /** Whether a migration has ever begun. It makes nothing. */
    boolean hasHistory();

    /** Lists the tables, in an order in which they can be filled while deferrable constraints are deferred. */
    String tablesQuery();

    /** Adds what the migrations leave open, such as the type of a 64-bit number. */
    FluentConfiguration complete(FluentConfiguration migrations) throws IOException;

    static HikariDataSource pool(String name, DataSource source, int size) {
        HikariConfig config = new HikariConfig();
        config.setPoolName(name);
        config.setDataSource(source);
        config.setMaximumPoolSize(size);
        // SQLite's log goes when the last connection closes.
        config.setMaxLifetime(0);
        config.setConnectionTimeout(Duration.ofMinutes(1).toMillis());
        return new HikariDataSource(config);
    }
}
