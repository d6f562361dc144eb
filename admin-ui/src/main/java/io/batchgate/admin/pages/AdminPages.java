package io.batchgate.admin.pages;

import io.batchgate.admin.requests.Logins;
import io.batchgate.admin.security.Visitor;
import io.batchgate.admin.view.Page;
import io.batchgate.admin.view.Question;
import io.batchgate.gateway.ledger.model.Role;
import io.batchgate.gateway.service.ConsoleService;
import java.io.IOException;
import java.util.List;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** Users, and the reload of the settings. */
@Controller
@RequestMapping("/admin")
class AdminPages {
    private final ConsoleService service;
    private final Logins logins;

    AdminPages(ConsoleService service, Logins logins) {
        this.service = service;
        this.logins = logins;
    }

    @GetMapping
    ResponseEntity<String> admin(Page page) {
        return page.render("admin", service.users().all());
    }

    @GetMapping("/reload")
    ResponseEntity<String> askReload(Page page) {
        return ask(page, "reload", "", false);
    }

    @PostMapping("/reload")
    ResponseEntity<String> reload(Visitor visitor, Page page) throws IOException, InterruptedException {
        return Dialogs.done(page, service.reload(visitor.actor()));
    }

    @GetMapping("/users")
    ResponseEntity<String> askUser(Page page) {
        Question.Field name = new Question.Field(Question.Kind.NAME, "name");
        Question.Field role = new Question.Field(Question.Kind.ROLE, "role");
        return ask(page, "user.add", "", false, name, role, AccountPages.PASSWORD, AccountPages.AGAIN);
    }

    @PostMapping("/users")
    ResponseEntity<String> addUser(
            @RequestParam String name,
            @RequestParam Role role,
            @RequestParam String password,
            @RequestParam String again,
            Visitor visitor,
            Page page) {
        service.users().add(name, role, AccountPages.typedTwice(password, again, page), visitor.actor());
        return Dialogs.done(page, page.say("user.add.done", name));
    }

    @GetMapping("/users/{name}/remove")
    ResponseEntity<String> askRemove(@PathVariable String name, Page page) {
        return ask(page, "user.remove", logins.existing(name), true);
    }

    @PostMapping("/users/{name}/remove")
    ResponseEntity<String> remove(@PathVariable String name, Visitor visitor, Page page) {
        logins.remove(name, visitor);
        return Dialogs.done(page, page.say("user.remove.done", name));
    }

    @GetMapping("/users/{name}/password")
    ResponseEntity<String> askPassword(@PathVariable String name, Page page) {
        return ask(page, "user.password", logins.existing(name), false, AccountPages.PASSWORD, AccountPages.AGAIN);
    }

    @PostMapping("/users/{name}/password")
    ResponseEntity<String> setPassword(
            @PathVariable String name,
            @RequestParam String password,
            @RequestParam String again,
            Visitor visitor,
            Page page) {
        service.users()
                .setPassword(logins.existing(name), AccountPages.typedTwice(password, again, page), visitor.actor());
        return Dialogs.done(page, page.say("user.password.done", name));
    }

    @GetMapping("/users/{name}/token")
    ResponseEntity<String> askToken(@PathVariable String name, Page page) {
        return ask(page, "user.token", logins.existing(name), false);
    }

    @PostMapping("/users/{name}/token")
    ResponseEntity<String> newToken(@PathVariable String name, Visitor visitor, Page page) {
        return page.render("dialog/token", service.users().newToken(logins.existing(name), visitor.actor()));
    }

    @GetMapping("/users/{name}/revoke")
    ResponseEntity<String> askRevoke(@PathVariable String name, Page page) {
        return ask(page, "user.revoke", logins.existing(name), true);
    }

    @PostMapping("/users/{name}/revoke")
    ResponseEntity<String> revoke(@PathVariable String name, Visitor visitor, Page page) {
        service.users().revokeToken(logins.existing(name), visitor.actor());
        return Dialogs.done(page, page.say("user.revoke.done", name));
    }

    private static ResponseEntity<String> ask(
            Page page, String key, String subject, boolean grave, Question.Field... fields) {
        return Dialogs.ask(page, new Question(key, subject, page.here(), List.of(fields), grave));
    }
}
