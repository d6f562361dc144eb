package io.batchgate.admin.security;

import io.batchgate.gateway.ledger.model.AuditEntry;
import io.batchgate.gateway.service.ConsoleService;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.web.access.AccessDeniedHandler;
import org.springframework.security.web.csrf.CsrfException;

/** Refuses a known user's request, and puts that into the audit trail. */
record Denials(ConsoleService service) implements AccessDeniedHandler {
    @Override
    public void handle(HttpServletRequest request, HttpServletResponse response, AccessDeniedException denial)
            throws IOException {
        Visitor visitor = Visitor.current().orElseThrow();
        String reason = denial instanceof CsrfException
                ? "the CSRF token is missing or old; load the page again"
                : "the role " + visitor.role() + " may not do this";
        service.record(
                AuditEntry.Kind.REFUSAL,
                visitor.actor(),
                request.getMethod() + " " + request.getRequestURI() + ": " + reason);
        response.sendError(HttpServletResponse.SC_FORBIDDEN, reason);
    }
}
