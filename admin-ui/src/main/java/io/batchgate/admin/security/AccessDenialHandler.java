package io.batchgate.admin.security;

import io.batchgate.admin.errors.RequestException;
import io.batchgate.gateway.ledger.model.AuditEntry;
import io.batchgate.gateway.service.ConsoleService;
import io.batchgate.message.Message;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.web.access.AccessDeniedHandler;
import org.springframework.security.web.csrf.CsrfException;

/** Refuses a known user's request, and puts that into the audit trail. */
record AccessDenialHandler(ConsoleService service) implements AccessDeniedHandler {
    @Override
    public void handle(HttpServletRequest request, HttpServletResponse response, AccessDeniedException denial)
            throws IOException {
        SignedInUser principal = SignedInUser.current().orElseThrow();
        Message reason = denial instanceof CsrfException
                ? Message.of("console.error.csrf")
                : Message.of("console.error.role", principal.role());
        service.record(
                AuditEntry.Kind.REFUSAL,
                principal.actor(),
                Message.about(request.getMethod() + " " + request.getRequestURI(), reason));
        new RequestException(HttpServletResponse.SC_FORBIDDEN, reason).send(request, response);
    }
}
