package io.batchgate.gateway.settings;

import static java.util.Objects.requireNonNull;

import io.batchgate.transfer.Bandwidth;
import io.batchgate.transfer.endpoint.EndpointSettings;
import java.net.InetSocketAddress;
import java.time.ZoneId;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Everything that a gateway is told, checked. */
public record Settings(
        Home home,
        ZoneId timezone,
        InetSocketAddress sftpAddress,
        InetSocketAddress consoleAddress,
        @Nullable HttpsSettings https,
        Limits limits,
        @Nullable Bandwidth bandwidth,
        Map<String, SystemSettings> systems,
        Map<String, Remote> endpoints,
        Map<String, SyncSettings> syncs,
        Map<String, DatabaseSettings> databases,
        Feeds feeds,
        Jobs jobs) {

    /** Takes a code that the settings have. */
    public SystemSettings system(String code) {
        return requireNonNull(systems.get(code));
    }

    /** The keys for what a system uploads for a source: its own if it has a {@code pgp-key}, or else the source's. */
    public @Nullable Seal sealOf(String login, String source) {
        return Stream.of(login, source)
                .map(systems::get)
                .filter(Objects::nonNull)
                .map(SystemSettings::seal)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** Takes a name that the settings have. */
    public EndpointSettings endpoint(String name) {
        return requireNonNull(endpoints.get(name)).endpoint();
    }
}
