package io.batchgate.gateway.settings;

import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import io.batchgate.transfer.Throttle;
/** One throttle for each bandwidth in the settings, shared by all that it applies to. */
public final class Throttles {
    private final Throttle gateway;
    private final Map<String, Throttle> systems = new HashMap<>();
    private final Map<String, Throttle> endpoints = new HashMap<>();

    public Throttles(Settings settings, Clock clock) {
        gateway = Throttle.of(settings.bandwidth(), clock);
        settings.systems().forEach((code, system) -> systems.put(code, Throttle.of(system.bandwidth(), clock)));
        settings.endpoints().forEach((name, remote) -> endpoints.put(name, Throttle.of(remote.bandwidth(), clock)));
    }

    /** The system's limit and the gateway's. */
    public Throttle ofSystem(String code) {
        return systems.getOrDefault(code, Throttle.UNLIMITED).and(gateway);
    }

    /** The endpoint's limit alone, to be joined with the others that apply. */
    public Throttle ofEndpoint(@Nullable String name) {
        return endpoints.getOrDefault(name, Throttle.UNLIMITED);
    }

    public Throttle ofGateway() {
        return gateway;
    }
}
