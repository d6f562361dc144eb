package io.batchgate.gateway.config;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The console's port.
 *
 * @param certificate null for plain HTTP, as is {@code key}; both are PEM files
 */
public record ConsoleSettings(
        InetSocketAddress address,
        @Nullable Path certificate,
        @Nullable Path key) {
    static final SectionKeys KEYS = new SectionKeys("console");
    private static final Key<InetSocketAddress> LISTEN =
            KEYS.withDefault("listen", ValueType.LISTEN_ADDRESS, "127.0.0.1:8080");
    private static final OptionalKey<Path> CERTIFICATE = KEYS.optional("certificate", ValueType.FILE);
    private static final OptionalKey<Path> KEY = KEYS.optional("key", ValueType.FILE);

    static ConsoleSettings read(Section console) {
        boolean tls = console.has(CERTIFICATE) || console.has(KEY);
        return new ConsoleSettings(
                console.get(LISTEN), tls ? console.require(CERTIFICATE) : null, tls ? console.require(KEY) : null);
    }
}
