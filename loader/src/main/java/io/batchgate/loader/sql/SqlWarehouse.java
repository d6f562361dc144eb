package io.batchgate.loader.sql;

import io.batchgate.loader.spi.Database;
import io.batchgate.loader.spi.QueryRunner;
import io.batchgate.loader.spi.ScriptRunner;
import io.batchgate.loader.spi.TableLoader;
import io.batchgate.loader.spi.Warehouse;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.loader.spi.WarehouseFactory;
import java.time.Clock;

/** A warehouse on any SQL database. */
public record SqlWarehouse(Database database, Connector connector, Clock clock) implements Warehouse {
    @Override
    public TableLoader loader() {
        return new SqlTableLoader(connector, clock);
    }

    @Override
    public ScriptRunner scripts() {
        return (script, date, timeout) -> ScriptRun.execute(connector, script, date, timeout);
    }

    @Override
    public QueryRunner queries() {
        return new SqlQueryRunner(connector);
    }

    @Override
    public void evict(String owner) throws WarehouseException {
        if (database.has(WarehouseFactory.Capability.EVICTION)) {
            connector.evict(owner);
        }
    }

    @Override
    public void close() {
        connector.close();
    }
}
