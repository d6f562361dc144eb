package io.batchgate.loader.spi;

import io.batchgate.message.InvalidValueException;
import io.batchgate.message.Message;
import java.util.List;
import java.util.ServiceLoader;

/** The factories on the class path. */
final class WarehouseFactories {
    private static final List<WarehouseFactory> ALL =
            ServiceLoader.load(WarehouseFactory.class, WarehouseFactory.class.getClassLoader()).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();

    private WarehouseFactories() {}

    static WarehouseFactory forUrl(String url) {
        for (WarehouseFactory factory : ALL) {
            if (url.startsWith(factory.scheme())) {
                return factory;
            }
        }
        List<Message> forms = ALL.stream().map(WarehouseFactory::urlForm).toList();
        throw new InvalidValueException(Message.of("loader.unknown-url-scheme", Message.alternatives(forms)));
    }
}
