package io.batchgate.admin.pages;

import io.batchgate.admin.view.Page;
import io.batchgate.gateway.service.ConsoleService;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** The one page that needs no sign-in. */
@Controller
public record LoginPage(ConsoleService service) {
    private static final Set<String> NOTICES = Set.of("refused", "wait", "expired", "out", "changed");

    public record Form(@Nullable String notice, int seconds, String next, boolean hasUsers) {}

    @GetMapping("/login")
    ResponseEntity<String> login(
            @RequestParam(defaultValue = "") String notice,
            @RequestParam(defaultValue = "0") int seconds,
            @RequestParam(defaultValue = "/") String next,
            Page page) {
        boolean hasUsers = !service.users().all().isEmpty();
        return page.render("login", new Form(NOTICES.contains(notice) ? notice : null, seconds, next, hasUsers));
    }
}
