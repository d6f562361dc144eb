package io.batchgate.gateway.sftp;

import io.batchgate.gateway.intake.Refusal;
import io.batchgate.gateway.settings.SystemSettings;
import io.batchgate.gateway.tree.Doors;
import io.batchgate.naming.Parts;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.PublicKey;
import java.util.Optional;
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
    private static final AttributeKey<String> REFUSAL = new AttributeKey<>();
    private static final AttributeKey<String> TRIED = new AttributeKey<>();

    private final Doors doors;

    Logins(Doors doors) {
        this.doors = doors;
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

    /** Why the session got none of its system's connections, if it did not. */
    static Optional<String> refusalOf(Session session) {
        return Optional.ofNullable(session.getAttribute(REFUSAL));
    }

    @Override
    public void sessionEvent(Session session, Event event) {
        if (event != Event.Authenticated) {
            return;
        }
        try {
            Doors.Place place = doors.enter(session.getUsername());
            // Unlike sessionClosed, this also fires if the session has closed just now.
            session.addCloseFutureListener(closed -> place.close());
            LOG.info("{} logged in from {}", session.getUsername(), session.getRemoteAddress());
        } catch (Refusal refusal) {
            LOG.warn("Refused a connection: {}", refusal.getMessage());
            session.setAttribute(REFUSAL, refusal.getMessage());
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
        return doors.system(login, client);
    }
}
