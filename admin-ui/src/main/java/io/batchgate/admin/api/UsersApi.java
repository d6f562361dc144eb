package io.batchgate.admin.api;

import io.batchgate.admin.requests.Logins;
import io.batchgate.admin.requests.Rejections;
import io.batchgate.admin.security.Visitor;
import io.batchgate.gateway.ledger.model.Role;
import io.batchgate.gateway.ledger.model.User;
import io.batchgate.gateway.service.ConsoleService;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Users, their passwords and tokens, and the reload of the settings. */
@RestController
@RequestMapping("/api")
@Tag(name = "Administration")
class UsersApi {
    private final ConsoleService service;
    private final Logins logins;

    /** A user without its stamp. */
    record Login(String name, Role role, boolean hasToken) {
        static Login of(User user) {
            return new Login(user.name(), user.role(), user.hasToken());
        }
    }

    record NewUser(
            @Nullable String name,
            @Nullable Role role,
            @Nullable String password) {}

    record NewPassword(@Nullable String password) {}

    record OwnPassword(@Nullable String current, @Nullable String password) {}

    record NewToken(String token) {}

    UsersApi(ConsoleService service, Logins logins) {
        this.service = service;
        this.logins = logins;
    }

    @Operation(summary = "Who you are")
    @GetMapping("/me")
    Login me(Visitor visitor) {
        return Login.of(visitor.user());
    }

    @Operation(summary = "Change your password, which ends your sessions")
    @PutMapping("/me/password")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void setOwnPassword(@RequestBody OwnPassword body, Visitor visitor) {
        logins.setOwnPassword(
                visitor,
                Rejections.required("current", body.current()),
                Rejections.required("password", body.password()));
    }

    @Operation(summary = "Replace your API token")
    @PostMapping("/me/token")
    NewToken newOwnToken(Visitor visitor) {
        return newToken(visitor.getName(), visitor);
    }

    @Operation(summary = "Revoke your API token")
    @DeleteMapping("/me/token")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void revokeOwnToken(Visitor visitor) {
        revokeToken(visitor.getName(), visitor);
    }

    @Operation(summary = "All users (admin)")
    @GetMapping("/users")
    List<Login> users() {
        return service.users().all().stream().map(Login::of).toList();
    }

    @Operation(summary = "Add a user (admin)")
    @PostMapping("/users")
    @ResponseStatus(HttpStatus.CREATED)
    Login addUser(@RequestBody NewUser body, Visitor visitor) {
        String name = Rejections.required("name", body.name());
        Role role = Rejections.required("role", body.role());
        service.users().add(name, role, Rejections.required("password", body.password()), visitor.actor());
        return new Login(name, role, false);
    }

    @Operation(summary = "Remove another user (admin)")
    @DeleteMapping("/users/{name}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void removeUser(@PathVariable String name, Visitor visitor) {
        logins.remove(name, visitor);
    }

    @Operation(summary = "Set a user's password, which ends their sessions (admin)")
    @PutMapping("/users/{name}/password")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void setPassword(@PathVariable String name, @RequestBody NewPassword body, Visitor visitor) {
        service.users()
                .setPassword(logins.existing(name), Rejections.required("password", body.password()), visitor.actor());
    }

    @Operation(summary = "Make or replace a user's API token (admin)")
    @PostMapping("/users/{name}/token")
    NewToken newToken(@PathVariable String name, Visitor visitor) {
        return new NewToken(service.users().newToken(logins.existing(name), visitor.actor()));
    }

    @Operation(summary = "Revoke a user's API token (admin)")
    @DeleteMapping("/users/{name}/token")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void revokeToken(@PathVariable String name, Visitor visitor) {
        service.users().revokeToken(logins.existing(name), visitor.actor());
    }

    @Operation(summary = "Read the settings again; wrong ones answer 409, and the old ones stay (admin)")
    @PostMapping("/reload")
    Outcome reload(Visitor visitor) throws IOException, InterruptedException {
        return new Outcome(service.reload(visitor.actor()));
    }
}
