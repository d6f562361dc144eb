package io.batchgate.gateway.service.commands;

import io.batchgate.gateway.config.Token;
import io.batchgate.gateway.ledger.Accounts;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.model.AuditEntry;
import io.batchgate.gateway.ledger.model.User;
import io.batchgate.gateway.monitoring.activity.ActivityLog;
import io.batchgate.gateway.monitoring.activity.LoginGuard;
import io.batchgate.message.Message;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Signs users in to the console. An unknown name and a wrong password get the same answer, in the same time. */
public record SignIn(Ledger ledger, LoginGuard guard, ActivityLog activityLog) {

    /**
     * How a login went.
     *
     * @param user null if the login was refused
     * @param backOff if it is not zero, the password was not looked at, and none will be for this long
     */
    public record Answer(@Nullable User user, Duration backOff) {}

    public Answer byPassword(String name, String password, String address) {
        Optional<Accounts.Credentials> known = ledger.read(tx -> tx.accounts().credentials(name));
        LoginGuard.Verdict verdict = guard.check(
                "console",
                name,
                address,
                known.map(Accounts.Credentials::password).orElse(null),
                password);
        if (!verdict.passed()) {
            // What is no user's name may be a password, typed into the wrong field.
            String who = known.isPresent() ? name : "?";
            Message refusal = Message.of("service.login-refused", verdict.reason());
            activityLog.note(AuditEntry.Kind.REFUSAL, who, address, null, refusal);
            return new Answer(null, verdict.backOff());
        }
        activityLog.note(AuditEntry.Kind.LOGIN, name, address, null, Message.of("service.login-console"));
        return new Answer(known.orElseThrow().user(), Duration.ZERO);
    }

    /** A token cannot be guessed, so there is no back-off. */
    public Optional<User> byToken(String token, String address) {
        Optional<User> user = ledger.read(tx -> tx.accounts().withToken(Token.hash(token)));
        user.ifPresentOrElse(
                found -> activityLog.noteOnce(
                        AuditEntry.Kind.LOGIN, found.name(), address, Message.of("service.login-token")),
                () -> activityLog.noteOnce(AuditEntry.Kind.REFUSAL, "?", address, Message.of("service.unknown-token")));
        return user;
    }
}
