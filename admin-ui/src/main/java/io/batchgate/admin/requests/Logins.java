package io.batchgate.admin.requests;

import io.batchgate.admin.security.Visitor;
import io.batchgate.gateway.service.ConsoleService;
import io.batchgate.gateway.service.commands.SignIn;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;

/** The rules on changing users that hold for pages and the API alike. */
@Component
public final class Logins {
    private final ConsoleService service;

    Logins(ConsoleService service) {
        this.service = service;
    }

    /** Asks for the current password, so that an unattended screen is not enough to take the login over. */
    public void setOwnPassword(Visitor visitor, String current, String password) {
        SignIn.Answer answer = service.signIn().byPassword(visitor.getName(), current, visitor.address());
        if (answer.user() == null) {
            throw new ResponseStatusException(
                    HttpStatus.FORBIDDEN,
                    answer.backOff().isZero()
                            ? "the current password is wrong"
                            : "too many wrong passwords; try again in "
                                    + answer.backOff().plusMillis(999).toSeconds() + " s");
        }
        service.users().setPassword(visitor.getName(), password, visitor.actor());
    }

    public void remove(String name, Visitor visitor) {
        if (name.equals(visitor.getName())) {
            throw new ResponseStatusException(HttpStatus.CONFLICT, "only another admin can remove you");
        }
        service.users().remove(existing(name), visitor.actor());
    }

    public String existing(String name) {
        return service.users()
                .named(name)
                .orElseThrow(() -> Rejections.noSuch("user", name))
                .name();
    }
}
