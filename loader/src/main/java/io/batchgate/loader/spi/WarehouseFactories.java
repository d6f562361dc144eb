package io.batchgate.loader.spi;

import io.batchgate.message.InvalidValueException;
import io.batchgate.message.Message;
import java.util.Comparator;
import java.util.List;
import java.util.ServiceLoader;

/** The factories on the class path. */
final class WarehouseFactories {
    static final List<WarehouseFactory> ALL =
            ServiceLoader.load(WarehouseFactory.class, WarehouseFactory.class.getClassLoader()).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();

    private WarehouseFactories() {}

    static WarehouseFactory forUrl(String url) {
        return ALL.stream()
                .filter(factory -> url.startsWith(factory.scheme()))
                .max(Comparator.comparingInt(factory -> factory.scheme().length()))
                .orElseThrow(() -> new InvalidValueException(Message.of(
                        "loader.unknown-url-scheme",
                        Message.alternatives(
                                ALL.stream().map(WarehouseFactory::urlForm).toList()))));
    }
}
