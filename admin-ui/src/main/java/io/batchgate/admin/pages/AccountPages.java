package io.batchgate.admin.pages;

import io.batchgate.admin.errors.RequestException;
import io.batchgate.admin.requests.UserAccounts;
import io.batchgate.admin.security.SignedInUser;
import io.batchgate.admin.view.DialogForm;
import io.batchgate.admin.view.DialogForm.Field;
import io.batchgate.admin.view.Page;
import io.batchgate.gateway.service.ConsoleService;
import io.batchgate.message.Message;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** One's own account, and the dialogs for API tokens, which an admin can also open for another user. */
@Controller
record AccountPages(ConsoleService service, UserAccounts accounts) {

    static String typedTwice(String password, String again) {
        if (!password.equals(again)) {
            throw RequestException.badRequest(Message.of("console.error.passwords-differ"));
        }
        return password;
    }

    @GetMapping("/account")
    ResponseEntity<String> account(Page page) {
        return page.render("account", page.user());
    }

    @GetMapping("/account/password")
    ResponseEntity<String> askPassword(Page page) {
        return page.ask(
                new DialogForm("user.password", page.user().name(), false, Field.CURRENT, Field.PASSWORD, Field.AGAIN));
    }

    @PostMapping("/account/password")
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

    @GetMapping({"/account/token", "/admin/users/{name}/token"})
    ResponseEntity<String> askToken(@PathVariable @Nullable String name, Page page) {
        return page.ask(new DialogForm("user.token", owner(name, page), false));
    }

    @PostMapping({"/account/token", "/admin/users/{name}/token"})
    ResponseEntity<String> newToken(@PathVariable @Nullable String name, SignedInUser principal, Page page) {
        return page.render("dialog/token", service.users().newToken(owner(name, page), principal.actor()));
    }

    @GetMapping({"/account/revoke", "/admin/users/{name}/revoke"})
    ResponseEntity<String> askRevoke(@PathVariable @Nullable String name, Page page) {
        return page.ask(new DialogForm("user.revoke", owner(name, page), true));
    }

    @PostMapping({"/account/revoke", "/admin/users/{name}/revoke"})
    ResponseEntity<String> revoke(@PathVariable @Nullable String name, SignedInUser principal, Page page) {
        String owner = owner(name, page);
        service.users().revokeToken(owner, principal.actor());
        return page.done(Message.of("console.user.revoke.done", owner));
    }

    /** Only the paths under /admin, which are for admins, name a user. */
    private String owner(@Nullable String name, Page page) {
        return name == null ? page.user().name() : accounts.existing(name);
    }
}
