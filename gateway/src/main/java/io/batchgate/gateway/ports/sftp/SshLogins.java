package io.batchgate.gateway.ports.sftp;

import com.google.common.base.Ascii;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.batchgate.gateway.intake.RefusedException;
import io.batchgate.gateway.ledger.model.AuditEntry;
import io.batchgate.gateway.monitoring.activity.LoginGuard;
import io.batchgate.gateway.ports.tree.AccessControl;
import io.batchgate.message.Message;
import io.batchgate.naming.Parts;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.PublicKey;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.sshd.common.AttributeRepository.AttributeKey;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.session.SessionListener;
import org.apache.sshd.core.CoreModuleProperties;
import org.apache.sshd.server.auth.AsyncAuthException;
import org.apache.sshd.server.session.ServerSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Who may log in, from where, and how often at once. */
final class SshLogins implements SessionListener, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SshLogins.class);
    private static final AttributeKey<Message> REFUSAL = new AttributeKey<>();
    private static final AttributeKey<String> TRIED = new AttributeKey<>();

    private static final AttributeKey<Boolean> NOTED = new AttributeKey<>();
    private static final int LONGEST_LOGIN = 100;

    private static final int MOST_WAITING_FROM_ONE_ADDRESS = 250;
    private static final int MOST_WAITING = 600;

    private final AccessControl access;
    private final PendingConnections<Session> pending =
            new PendingConnections<>(MOST_WAITING_FROM_ONE_ADDRESS, MOST_WAITING);
    /** bcrypt is slow on purpose. On the few threads that move every system's bytes, guesses would stall them all. */
    private final ExecutorService passwordChecks = Executors.newFixedThreadPool(
            Math.max(Runtime.getRuntime().availableProcessors() / 2, 1),
            new ThreadFactoryBuilder()
                    .setNameFormat("sftp-password-%d")
                    .setDaemon(true)
                    .build());

    SshLogins(AccessControl access) {
        this.access = access;
    }

    boolean byKey(String login, PublicKey key, ServerSession session) {
        session.setAttribute(TRIED, login);
        return access.system(login, addressOf(session))
                .filter(system -> KeyUtils.findMatchingKey(key, system.keys()) != null)
                .isPresent();
    }

    /** Always throws, which is how the library is told that the answer comes later. */
    boolean byPassword(String login, String password, ServerSession session) {
        session.setAttribute(TRIED, login);
        AsyncAuthException answer = new AsyncAuthException();
        passwordChecks.execute(() -> {
            if (session.isOpen()) {
                answer.setAuthed(isRight(login, password, session));
            }
        });
        throw answer;
    }

    private boolean isRight(String login, String password, ServerSession session) {
        LoginGuard.Verdict verdict = access.checkPassword(login, password, addressOf(session));
        if (!verdict.passed()) {
            // Each guess is noted, since a later one may be right. Those that were not looked at are noted once.
            session.setAttribute(NOTED, true);
            Message reason = Message.of("sftp.login-refused", verdict.reason());
            if (verdict.backOff().isZero()) {
                note(AuditEntry.Kind.REFUSAL, login, session, reason);
            } else {
                noteRefusalOnce(Ascii.truncate(login, LONGEST_LOGIN, ""), session, reason);
            }
        }
        return verdict.passed();
    }

    static InetAddress addressOf(Session session) {
        return ((InetSocketAddress) session.getRemoteAddress()).getAddress();
    }

    /** Why the session got none of its system's connections, if it did not. */
    static Optional<Message> refusalOf(Session session) {
        return Optional.ofNullable(session.getAttribute(REFUSAL));
    }

    @Override
    public void sessionCreated(Session session) {
        CoreModuleProperties.IDLE_TIMEOUT.set(
                session, access.settings().limits().idleTime());
        InetAddress address = addressOf(session);
        Optional<Session> excess = pending.enter(address, session);
        session.addCloseFutureListener(closed -> pending.leave(address, session));
        excess.ifPresent(this::reject);
    }

    private void reject(Session session) {
        noteRefusalOnce("?", session, Message.of("sftp.too-many-pending-logins"));
        session.close(true);
    }

    @Override
    public void close() {
        passwordChecks.shutdownNow();
    }

    @Override
    public void sessionEvent(Session session, Event event) {
        if (event != Event.Authenticated) {
            return;
        }
        try {
            AccessControl.Permit place = access.enter(session.getUsername(), addressOf(session));
            pending.leave(addressOf(session), session);
            note(AuditEntry.Kind.LOGIN, session.getUsername(), session, Message.from("SFTP"));
            // Unlike sessionClosed, this also fires if the session has closed just now.
            session.addCloseFutureListener(closed -> place.close());
            LOG.info("{} logged in from {}", session.getUsername(), session.getRemoteAddress());
        } catch (RefusedException refusal) {
            LOG.warn("Refused a connection: {}", refusal.getMessage());
            session.setAttribute(REFUSAL, refusal.message());
        }
    }

    @Override
    public void sessionClosed(Session session) {
        String tried = session.getAttribute(TRIED);
        if (tried != null && !session.isAuthenticated()) {
            LOG.warn("Refused the login {} from {}", Parts.quote(tried), session.getRemoteAddress());
            if (session.getAttribute(NOTED) == null) {
                note(AuditEntry.Kind.REFUSAL, tried, session, Message.of("sftp.wrong-login"));
            }
        }
    }

    private void note(AuditEntry.Kind kind, String login, Session session, Message message) {
        access.activityLog().note(kind, login, addressOf(session).getHostAddress(), null, message);
    }

    private void noteRefusalOnce(String login, Session session, Message reason) {
        String address = addressOf(session).getHostAddress();
        access.activityLog().noteOnce(AuditEntry.Kind.REFUSAL, login, address, reason);
    }
}
