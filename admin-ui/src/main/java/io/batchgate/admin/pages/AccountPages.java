package io.batchgate.admin.pages;

import io.batchgate.admin.requests.Logins;
import io.batchgate.admin.requests.Rejections;
import io.batchgate.admin.security.Visitor;
import io.batchgate.admin.view.Page;
import io.batchgate.admin.view.Question;
import io.batchgate.gateway.service.ConsoleService;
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
    static final Question.Field PASSWORD = new Question.Field(Question.Kind.NEW_PASSWORD, "password");
    static final Question.Field AGAIN = new Question.Field(Question.Kind.NEW_PASSWORD, "again");

    private final ConsoleService service;
    private final Logins logins;

    AccountPages(ConsoleService service, Logins logins) {
        this.service = service;
        this.logins = logins;
    }

    static String typedTwice(String password, String again, Page page) {
        if (!password.equals(again)) {
            throw Rejections.wrong(page.say("fault.passwords-differ"));
        }
        return password;
    }

    @GetMapping
    ResponseEntity<String> account(Page page) {
        return page.render("account", page.user());
    }

    @GetMapping("/password")
    ResponseEntity<String> askPassword(Page page) {
        Question.Field current = new Question.Field(Question.Kind.CURRENT_PASSWORD, "current");
        return ask(page, "user.password", List.of(current, PASSWORD, AGAIN), false);
    }

    @PostMapping("/password")
    ResponseEntity<Void> setPassword(
            @RequestParam String current,
            @RequestParam String password,
            @RequestParam String again,
            Visitor visitor,
            Page page) {
        logins.setOwnPassword(visitor, current, typedTwice(password, again, page));
        return ResponseEntity.ok()
                .header("HX-Redirect", "/login?notice=changed")
                .build();
    }

    @GetMapping("/token")
    ResponseEntity<String> askToken(Page page) {
        return ask(page, "user.token", List.of(), false);
    }

    @PostMapping("/token")
    ResponseEntity<String> newToken(Visitor visitor, Page page) {
        return page.render("dialog/token", service.users().newToken(visitor.getName(), visitor.actor()));
    }

    @GetMapping("/revoke")
    ResponseEntity<String> askRevoke(Page page) {
        return ask(page, "user.revoke", List.of(), true);
    }

    @PostMapping("/revoke")
    ResponseEntity<String> revoke(Visitor visitor, Page page) {
        service.users().revokeToken(visitor.getName(), visitor.actor());
        return Dialogs.done(page, page.say("user.revoke.done", visitor.getName()));
    }

    private static ResponseEntity<String> ask(Page page, String key, List<Question.Field> fields, boolean grave) {
        return Dialogs.ask(page, new Question(key, page.user().name(), page.here(), fields, grave));
    }
}
