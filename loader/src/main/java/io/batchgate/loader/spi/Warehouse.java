package io.batchgate.loader.spi;

import io.batchgate.message.Message;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.rows.RowBatch;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A database that files are loaded into. It is safe for several threads, and connects only while there is work. */
public interface Warehouse extends AutoCloseable {
    /** Takes a database whose URL has been through {@link Database#resolveUrl}. It does not connect. */
    static Warehouse of(Database database) {
        return ownedBy(null, database);
    }

    /** For one of several gateways, whose locks must not outlast a freeze. {@code owner} is its name for {@link #evict}. */
    static Warehouse ownedBy(@Nullable String owner, Database database) {
        return WarehouseFactories.forUrl(database.url())
                .create(database, Clock.systemUTC(), Duration.ofSeconds(10), owner);
    }

    /**
     * Like {@link #of(Database)}.
     *
     * @param clock gives {@code loaded_at}
     * @param lockWait how long a load waits for a lock before it gives up, as a transient failure
     */
    static Warehouse of(Database database, Clock clock, Duration lockWait) {
        return WarehouseFactories.forUrl(database.url()).create(database, clock, lockWait, null);
    }

    /** Encodes the rows as loads do and drops the result, so that Java compiles that code. It loads no driver. */
    static void warmUp(List<Column> columns, RowBatch rows) {
        WarehouseFactories.ALL.forEach(factory -> factory.warmUp(columns, rows));
    }

    TableLoader loader();

    ScriptRunner scripts();

    QueryRunner queries();

    ScratchTables scratchTables();

    /**
     * Ends the sessions of an owner that no longer responds, which undoes its open transactions and frees its locks. It
     * does nothing without {@link WarehouseFactory.Capability#EVICTION}.
     */
    default void evict(String owner) throws WarehouseException {}

    /**
     * Repairs and tidies tables between their loads. It does nothing without {@link WarehouseFactory.Capability#UPKEEP}.
     *
     * @param alert takes what a person must know, once, or again after a failure
     */
    default void upkeep(Set<TableName> tables, Consumer<Message> alert) throws WarehouseException {}

    @Override
    void close();
}
