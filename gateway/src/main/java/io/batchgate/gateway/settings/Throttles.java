package io.batchgate.gateway.settings;

import io.batchgate.transfer.Throttle;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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
    public Throttle ofEndpoint(String name) {
        return endpoints.getOrDefault(name, Throttle.UNLIMITED);
    }

    /** The limits on a sync between two endpoints, of which null is this machine. */
    public Throttle between(@Nullable String from, @Nullable String to) {
        return Stream.of(from, to)
                .filter(Objects::nonNull)
                .distinct()
                .map(this::ofEndpoint)
                .reduce(Throttle::and)
                .map(gateway::and)
                .orElse(Throttle.UNLIMITED);
    }
}
