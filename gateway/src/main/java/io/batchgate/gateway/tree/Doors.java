package io.batchgate.gateway.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.batchgate.gateway.intake.Refusal;
import io.batchgate.gateway.settings.Settings;
import io.batchgate.gateway.settings.SystemSettings;
import io.batchgate.gateway.settings.Throttles;
import io.batchgate.transfer.Throttle;
import java.net.InetAddress;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** What every port asks before it lets a system in, and what it then gives that system. */
public final class Doors {
    private final Settings settings;
    private final Throttles throttles;
    private final Function<String, Tree> trees;
    private final Map<String, Semaphore> places = new ConcurrentHashMap<>();

    /** One of a system's connections. Closing it twice frees it once. */
    public interface Place extends AutoCloseable {
        @Override
        void close();
    }

    public Doors(Settings settings, Throttles throttles, Function<String, Tree> trees) {
        this.settings = settings;
        this.throttles = throttles;
        this.trees = trees;
    }

    /** The system with this code, if it may connect from there. */
    public Optional<SystemSettings> system(String code, InetAddress client) {
        return Optional.ofNullable(settings.systems().get(code)).filter(system -> system.mayConnectFrom(client));
    }

    public Optional<String> systemWithToken(String token, InetAddress client) {
        String hash = Hashing.sha256().hashString(token, UTF_8).toString();
        return settings.systems().values().stream()
                .filter(system -> hash.equals(system.tokenHash()) && system.mayConnectFrom(client))
                .map(SystemSettings::code)
                .findFirst();
    }

    public Place enter(String system) throws Refusal {
        int limit = settings.limits().connections();
        Semaphore free = places.computeIfAbsent(system, code -> new Semaphore(limit));
        if (!free.tryAcquire()) {
            throw Refusal.passing(system + " already has " + limit
                    + " connections, the gateway's limit 'connections'; close one first");
        }
        AtomicBoolean held = new AtomicBoolean(true);
        return () -> {
            if (held.getAndSet(false)) {
                free.release();
            }
        };
    }

    public Tree tree(String system) {
        return trees.apply(system);
    }

    public Throttle throttle(String system) {
        return throttles.ofSystem(system);
    }
}
