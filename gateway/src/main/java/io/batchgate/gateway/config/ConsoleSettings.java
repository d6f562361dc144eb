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
    static ConsoleSettings read(Section console, Home home) {
        console.allow("listen", "certificate", "key");
        boolean tls = console.has("certificate") || console.has("key");
        return new ConsoleSettings(
                console.optional("listen", Values::listenAddress)
                        .orElseGet(() -> Values.listenAddress("127.0.0.1:8080")),
                tls ? console.required("certificate", home::existingFile) : null,
                tls ? console.required("key", home::existingFile) : null);
    }
}
