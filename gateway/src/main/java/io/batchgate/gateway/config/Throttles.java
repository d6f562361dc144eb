package io.batchgate.gateway.config;

import io.batchgate.transfer.Bandwidth;
import io.batchgate.transfer.Throttle;
import java.time.Clock;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One throttle for each bandwidth in the settings, shared by all that it applies to. Each follows a reload. */
public final class Throttles {
    private final Supplier<Settings> settings;
    private final Clock clock;
    private final Throttle gateway;
    private final Map<String, Throttle> systems = new ConcurrentHashMap<>();
    private final Map<String, Throttle> endpoints = new ConcurrentHashMap<>();

    public Throttles(Supplier<Settings> settings, Clock clock) {
        this.settings = settings;
        this.clock = clock;
        this.gateway = following(Settings::bandwidth);
    }

    /** The system's limit and the gateway's. */
    public Throttle ofSystem(String code) {
        return systems.computeIfAbsent(
                        code,
                        unknown -> following(now -> {
                            SystemSettings system = now.systems().get(code);
                            return system == null ? null : system.bandwidth();
                        }))
                .and(gateway);
    }

    /** The endpoint's limit alone, to be joined with the others that apply. */
    public Throttle ofEndpoint(String name) {
        return endpoints.computeIfAbsent(
                name,
                unknown -> following(now -> {
                    EndpointConfig remote = now.endpoints().get(name);
                    return remote == null ? null : remote.bandwidth();
                }));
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

    private Throttle following(Function<Settings, @Nullable Bandwidth> bandwidth) {
        return Throttle.following(() -> bandwidth.apply(settings.get()), clock);
    }
}
