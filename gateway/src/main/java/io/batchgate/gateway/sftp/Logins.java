package io.batchgate.gateway.sftp;

import io.batchgate.gateway.settings.Settings;
import io.batchgate.gateway.settings.SystemSettings;
import io.batchgate.naming.Parts;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.PublicKey;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.apache.sshd.common.AttributeRepository.AttributeKey;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.session.SessionListener;
import org.apache.sshd.server.session.ServerSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Who may log in, from where, and how often at once. */
final class Logins implements SessionListener {
    private static final Logger LOG = LoggerFactory.getLogger(Logins.class);
    private static final AttributeKey<Semaphore> PLACE = new AttributeKey<>();
    private static final AttributeKey<String> TRIED = new AttributeKey<>();

    private final Settings settings;
    private final Map<String, Semaphore> places = new ConcurrentHashMap<>();

    Logins(Settings settings) {
        this.settings = settings;
    }

    boolean byKey(String login, PublicKey key, ServerSession session) {
        return system(login, session)
                .filter(system -> KeyUtils.findMatchingKey(key, system.keys()) != null)
                .isPresent();
    }

    boolean byPassword(String login, String password, ServerSession session) {
        return system(login, session)
                .map(SystemSettings::passwordHash)
                .filter(hash -> hash.matches(password))
                .isPresent();
    }

    /** Whether the session got one of its system's connections. */
    static boolean hasPlace(Session session) {
        return session.getAttribute(PLACE) != null;
    }

    @Override
    public void sessionEvent(Session session, Event event) {
        if (event != Event.Authenticated) {
            return;
        }
        Semaphore free = places.computeIfAbsent(
                session.getUsername(), system -> new Semaphore(settings.limits().connections()));
        if (free.tryAcquire()) {
            session.setAttribute(PLACE, free);
            // Unlike sessionClosed, this also fires if the session has closed just now.
            session.addCloseFutureListener(closed -> free.release());
            LOG.info("{} logged in from {}", session.getUsername(), session.getRemoteAddress());
        }
    }

    @Override
    public void sessionClosed(Session session) {
        String tried = session.getAttribute(TRIED);
        if (tried != null && !session.isAuthenticated()) {
            LOG.warn("Refused the login {} from {}", Parts.quote(tried), session.getRemoteAddress());
        }
    }

    private Optional<SystemSettings> system(String login, ServerSession session) {
        session.setAttribute(TRIED, login);
        InetAddress client = ((InetSocketAddress) session.getClientAddress()).getAddress();
        return Optional.ofNullable(settings.systems().get(login)).filter(system -> system.mayConnectFrom(client));
    }
}
