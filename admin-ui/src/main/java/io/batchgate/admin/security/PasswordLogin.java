package io.batchgate.admin.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.service.ConsoleService;
import io.batchgate.gateway.service.commands.SignIn;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.web.authentication.WebAuthenticationDetails;

/** The login form's verdict, which is the gateway's, and where the browser goes next. */
final class PasswordLogin implements AuthenticationManager {
    /** One slash, and nothing that a browser could take for a second one. */
    private static final Pattern OWN_PAGE = Pattern.compile("/(?!/)[\\w./%?&=+~*:@,-]{0,2000}");

    private final ConsoleService service;
    /** bcrypt is slow on purpose, and guesses from many addresses must leave cores for the transfers. */
    private final Semaphore cores = new Semaphore(Math.max(Runtime.getRuntime().availableProcessors() / 2, 1), true);

    private static final class BackOff extends AuthenticationException {
        private final long seconds;

        BackOff(Duration time) {
            super("too many failed logins");
            seconds = time.plusMillis(999).toSeconds();
        }
    }

    PasswordLogin(ConsoleService service) {
        this.service = service;
    }

    @Override
    public Authentication authenticate(Authentication form) {
        String address = ((WebAuthenticationDetails) requireNonNull(form.getDetails())).getRemoteAddress();
        SignIn.Answer answer = check(form, address);
        if (answer.user() != null) {
            return new SignedInUser(answer.user(), address);
        }
        throw answer.backOff().isZero()
                ? new BadCredentialsException("wrong name or password")
                : new BackOff(answer.backOff());
    }

    private SignIn.Answer check(Authentication form, String address) {
        cores.acquireUninterruptibly();
        try {
            return service.signIn().byPassword(form.getName(), String.valueOf(form.getCredentials()), address);
        } finally {
            cores.release();
        }
    }

    void onSuccess(HttpServletRequest request, HttpServletResponse response, Authentication principal)
            throws IOException {
        SessionCheck.touch(request.getSession(), service.clock());
        response.sendRedirect(next(request));
    }

    void onFailure(HttpServletRequest request, HttpServletResponse response, AuthenticationException refusal)
            throws IOException {
        String notice = refusal instanceof BackOff backOff ? "wait&seconds=" + backOff.seconds : "refused";
        response.sendRedirect("/login?notice=" + notice + "&next=" + URLEncoder.encode(next(request), UTF_8));
    }

    private static String next(HttpServletRequest request) {
        String next = request.getParameter("next");
        return next != null && OWN_PAGE.matcher(next).matches() ? next : "/";
    }
}
