package io.batchgate.gateway.ports.tree;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import io.batchgate.gateway.config.PasswordHash;
import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.config.SystemSettings;
import io.batchgate.gateway.config.Token;
import io.batchgate.gateway.intake.LivenessCheck;
import io.batchgate.gateway.intake.RefusedException;
import io.batchgate.gateway.ledger.model.AuditEntry;
import io.batchgate.gateway.monitoring.activity.ActivityLog;
import io.batchgate.gateway.monitoring.activity.LoginGuard;
import io.batchgate.gateway.ports.GatewayContext;
import io.batchgate.message.Message;
import java.net.InetAddress;
import java.time.Clock;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** What every port asks before it lets a system in, and what it then gives that system. */
public final class AccessControl {
    private static final int OPEN_FILES = 1024;
    private static final int OPEN_FILES_FOR_A_CONNECTION = 4;

    private final GatewayContext context;
    private final Multiset<String> openFiles = ConcurrentHashMultiset.create();
    private final Multiset<String> connections = ConcurrentHashMultiset.create();

    /** One of a system's connections or open files. Closing it twice frees it once. */
    public interface Permit extends AutoCloseable {
        @Override
        void close();
    }

    public AccessControl(GatewayContext context) {
        this.context = context;
    }

    /** The system with this code, if it may connect from there. */
    public Optional<SystemSettings> system(String code, InetAddress client) {
        return Optional.ofNullable(settings().systems().get(code)).filter(system -> system.mayConnectFrom(client));
    }

    public LoginGuard.Verdict checkPassword(String code, String password, InetAddress client) {
        PasswordHash expected =
                system(code, client).map(SystemSettings::passwordHash).orElse(null);
        return context.traffic().guard().check("sftp", code, client.getHostAddress(), expected, password);
    }

    public Optional<String> systemWithToken(String token, InetAddress client) {
        String hash = Token.hash(token);
        return settings().systems().values().stream()
                .filter(system -> hash.equals(system.tokenHash()) && system.mayConnectFrom(client))
                .map(SystemSettings::code)
                .findFirst();
    }

    public synchronized Permit enter(String system, InetAddress client) throws RefusedException {
        int limit = settings().limits().connections();
        if (connections.count(system) >= limit) {
            Message reason = Message.of("ports.too-many-connections", system, limit);
            activityLog().noteOnce(AuditEntry.Kind.REFUSAL, system, client.getHostAddress(), reason);
            throw RefusedException.temporary(reason);
        }
        activityLog().systemCame(system, client.getHostAddress());
        return take(connections, system);
    }

    /** Counts over all of a system's connections, so that it cannot use up the process's file descriptors. */
    public synchronized Permit holdOpen(String system) throws RefusedException {
        int limit = Math.max(
                OPEN_FILES, OPEN_FILES_FOR_A_CONNECTION * settings().limits().connections());
        if (openFiles.count(system) >= limit) {
            throw RefusedException.temporary(Message.of("ports.too-many-open-files", system, limit));
        }
        return take(openFiles, system);
    }

    /** Those in force, which a reload replaces. */
    public Settings settings() {
        return context.settings().get();
    }

    private static Permit take(Multiset<String> permits, String system) {
        permits.add(system);
        AtomicBoolean held = new AtomicBoolean(true);
        return () -> {
            if (held.getAndSet(false)) {
                permits.remove(system);
            }
        };
    }

    public Tree tree(String system, InetAddress client, LivenessCheck liveness) {
        return new Tree(system, client.getHostAddress(), liveness, context);
    }

    public Clock clock() {
        return context.clock();
    }

    public ActivityLog activityLog() {
        return context.traffic().activityLog();
    }
}
