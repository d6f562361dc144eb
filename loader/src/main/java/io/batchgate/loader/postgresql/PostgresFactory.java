package io.batchgate.loader.postgresql;

import io.batchgate.loader.spi.Database;
import io.batchgate.loader.spi.Warehouse;
import io.batchgate.loader.spi.WarehouseFactory;
import io.batchgate.loader.sql.TableColumn;
import io.batchgate.loader.sql.Watchdog;
import io.batchgate.message.Message;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.rows.RowBatch;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The factory for PostgreSQL servers. */
public final class PostgresFactory implements WarehouseFactory {

    @Override
    public String scheme() {
        return "jdbc:postgresql:";
    }

    @Override
    public Message urlForm() {
        return Message.from("jdbc:postgresql://HOST:PORT/DATABASE");
    }

    @Override
    public Set<Capability> capabilities() {
        return Capability.ofSqlAnd(Capability.EVICTION);
    }

    @Override
    public void warmUp(List<Column> columns, RowBatch rows) {
        List<TableColumn> written = columns.stream()
                .map(column -> TableColumn.parse(column.name(), column.type().toString()))
                .toList();
        new BinaryCopyEncoder(columns, written, List.of()).encode(rows);
    }

    @Override
    public Warehouse create(Database database, Clock clock, Duration lockWait, @Nullable String owner) {
        return new PostgresWarehouse(
                database, clock, lockWait, owner, Watchdog.USUAL_INTERVAL, PostgresWarehouse.USUAL_IDLE_TIME);
    }
}
