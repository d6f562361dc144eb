package io.batchgate.gateway.settings;

import io.batchgate.transfer.Bandwidth;
import io.batchgate.transfer.endpoint.EndpointSettings;
import java.net.InetSocketAddress;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import java.time.ZoneId;
import static java.util.Objects.requireNonNull;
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
        Feeds feeds) {

    /** Takes a code that the settings have. */
    public SystemSettings system(String code) {
        return requireNonNull(systems.get(code));
    }

    /** Takes a name that the settings have. */
    public EndpointSettings endpoint(String name) {
        return requireNonNull(endpoints.get(name)).endpoint();
    }
}
