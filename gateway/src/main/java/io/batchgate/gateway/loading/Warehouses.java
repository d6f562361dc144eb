package io.batchgate.gateway.loading;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.settings.Settings;
import io.batchgate.loader.Warehouse;
import java.util.HashMap;
import java.util.Map;

/** The gateway's databases, by their names in the settings. */
public final class Warehouses implements AutoCloseable {
    private final Map<String, Warehouse> byName = new HashMap<>();

    public Warehouses(Settings settings) {
        settings.databases().forEach((name, database) -> byName.put(name, Warehouse.of(database.database())));
    }

    public Warehouse named(String name) {
        return requireNonNull(byName.get(name));
    }

    @Override
    public void close() {
        byName.values().forEach(Warehouse::close);
    }
}
