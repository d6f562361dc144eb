package io.batchgate.admin.pages;

import io.batchgate.admin.errors.RequestException;
import io.batchgate.admin.requests.UserAccounts;
import io.batchgate.admin.security.SignedInUser;
import io.batchgate.admin.view.DialogForm;
import io.batchgate.admin.view.Page;
import io.batchgate.gateway.service.ConsoleService;
import io.batchgate.message.Message;
import java.util.List;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** One's own password and API token. */
@Controller
@RequestMapping("/account")
class AccountPages {
    static final DialogForm.Field PASSWORD = new DialogForm.Field(DialogForm.Kind.NEW_PASSWORD, "password");
    static final DialogForm.Field AGAIN = new DialogForm.Field(DialogForm.Kind.NEW_PASSWORD, "again");

    private final ConsoleService service;
    private final UserAccounts accounts;

    AccountPages(ConsoleService service, UserAccounts accounts) {
        this.service = service;
        this.accounts = accounts;
    }

    static String typedTwice(String password, String again) {
        if (!password.equals(again)) {
            throw RequestException.badRequest(Message.of("console.error.passwords-differ"));
        }
        return password;
    }

    @GetMapping
    ResponseEntity<String> account(Page page) {
        return page.render("account", page.user());
    }

    @GetMapping("/password")
    ResponseEntity<String> askPassword(Page page) {
        DialogForm.Field current = new DialogForm.Field(DialogForm.Kind.CURRENT_PASSWORD, "current");
        return ask(page, "user.password", List.of(current, PASSWORD, AGAIN), false);
    }

    @PostMapping("/password")
    ResponseEntity<Void> setPassword(
            @RequestParam String current,
            @RequestParam String password,
            @RequestParam String again,
            SignedInUser principal) {
        accounts.setOwnPassword(principal, current, typedTwice(password, again));
        return ResponseEntity.ok()
                .header("HX-Redirect", "/login?notice=changed")
                .build();
    }

    @GetMapping("/token")
    ResponseEntity<String> askToken(Page page) {
        return ask(page, "user.token", List.of(), false);
    }

    @PostMapping("/token")
    ResponseEntity<String> newToken(SignedInUser principal, Page page) {
        return page.render("dialog/token", service.users().newToken(principal.getName(), principal.actor()));
    }

    @GetMapping("/revoke")
    ResponseEntity<String> askRevoke(Page page) {
        return ask(page, "user.revoke", List.of(), true);
    }

    @PostMapping("/revoke")
    ResponseEntity<String> revoke(SignedInUser principal, Page page) {
        service.users().revokeToken(principal.getName(), principal.actor());
        return page.done(Message.of("console.user.revoke.done", principal.getName()));
    }

    private static ResponseEntity<String> ask(
            Page page, String key, List<DialogForm.Field> fields, boolean destructive) {
        return page.ask(new DialogForm(key, page.user().name(), page.here(), fields, destructive));
    }
}
