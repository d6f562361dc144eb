package io.batchgate.admin.security;

import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.http.HttpServletRequest;

/** What is at the other end of a request, which decides the form of a refusal. */
public enum ClientType {
    /** Asks for a whole page. */
    BROWSER,
    /** An open page, through htmx. */
    PAGE,
    /** Asks the API, or for metrics. */
    PROGRAM;

    public static ClientType of(HttpServletRequest request) {
        String path = request.getAttribute(RequestDispatcher.ERROR_REQUEST_URI) instanceof String failed
                ? failed
                : request.getRequestURI();
        if (path.equals("/api") || path.startsWith("/api/") || path.startsWith("/actuator/")) {
            return PROGRAM;
        }
        return request.getHeader("HX-Request") == null ? BROWSER : PAGE;
    }

    /** Whether a page is updating itself, with no person's doing. htmx sends the id of the element that asks. */
    static boolean isPoll(HttpServletRequest request) {
        return "poll".equals(request.getHeader("HX-Trigger"));
    }
}
