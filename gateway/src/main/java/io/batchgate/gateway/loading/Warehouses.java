package io.batchgate.gateway.loading;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.settings.Settings;
import io.batchgate.loader.Database;
import io.batchgate.loader.Warehouse;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The gateway's databases, by their names in the settings. */
public final class Warehouses implements AutoCloseable {
    private final Supplier<Settings> settings;
    /** One that a reload has replaced stays, for the loads that it has under way. Idle, it holds no connection. */
    private final Map<Database, Warehouse> opened = new ConcurrentHashMap<>();

    public Warehouses(Supplier<Settings> settings) {
        this.settings = settings;
    }

    public Warehouse named(String name) {
        return opened.computeIfAbsent(
                requireNonNull(settings.get().databases().get(name)).database(), Warehouse::of);
    }

    @Override
    public void close() {
        opened.values().forEach(Warehouse::close);
    }
}
