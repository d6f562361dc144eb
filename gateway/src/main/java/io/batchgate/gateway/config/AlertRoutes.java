package io.batchgate.gateway.config;

import com.google.common.net.HostAndPort;
import io.batchgate.message.Language;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;

/** Reads the list under {@code alerts}. */
final class AlertRoutes {
    private static final int SUBMISSION_PORT = 587;
    private static final int TLS_PORT = 465;

    private AlertRoutes() {}

    static List<AlertRoute> read(Section root, Language usual) {
        return root.sections("alerts").stream()
                .map(route -> route(route, usual))
                .toList();
    }

    private static AlertRoute route(Section route, Language usual) {
        route.allow("webhook", "email", "severity", "language");
        if (route.has("webhook") == route.has("email")) {
            throw route.fault("", "each entry of 'alerts' has either a 'webhook' or an 'email'");
        }
        ServicePolicy.Severity severity = route.optional("severity", Values.oneOf(ServicePolicy.Severity.class))
                .orElse(ServicePolicy.Severity.INFO);
        Language language = route.optional("language", Language::parse).orElse(usual);
        return route.has("webhook")
                ? new AlertRoute.Webhook(route.required("webhook", AlertRoutes::url), severity, language)
                : email(route.section("email"), severity, language);
    }

    private static AlertRoute email(Section email, ServicePolicy.Severity severity, Language language) {
        email.allow("smtp", "from", "to", "user", "password", "tls");
        HostAndPort smtp = email.required("smtp", AlertRoutes::server);
        List<String> to = email.isText("to")
                ? email.required("to", AlertRoute::addresses)
                : email.list("to", AlertRoute::addresses).stream()
                        .flatMap(List::stream)
                        .toList();
        if (to.isEmpty()) {
            throw email.fault("to", "'to' is missing; give an address, or a list of them");
        }
        if (email.has("user") != email.has("password")) {
            throw email.fault("user", "'user' and 'password' go together");
        }
        // A password never goes out in the clear unless the settings say so.
        AlertRoute.Tls usual = smtp.getPort() == TLS_PORT
                ? AlertRoute.Tls.IMPLICIT
                : smtp.getPort() == SUBMISSION_PORT || email.has("user")
                        ? AlertRoute.Tls.STARTTLS
                        : AlertRoute.Tls.NONE;
        return new AlertRoute.Email(
                smtp,
                email.optional("tls", Values.oneOf(AlertRoute.Tls.class)).orElse(usual),
                email.text("user"),
                email.text("password"),
                email.required("from", AlertRoute::addresses).get(0),
                to,
                severity,
                language);
    }

    private static HostAndPort server(String text) {
        String bare = text.replaceFirst("^smtps?://", "").replaceFirst("/$", "");
        if (!bare.matches("[^\\s/@]+")) {
            // The value is not quoted: it may hold a password.
            throw new IllegalArgumentException("expected a host and port, such as mail.example.com:25");
        }
        return HostAndPort.fromString(bare).withDefaultPort(text.startsWith("smtps:") ? TLS_PORT : 25);
    }

    /** No message quotes the URL, which often is the secret. */
    private static URI url(String text) {
        try {
            URI url = new URI(text);
            if (text.matches("https?://.*") && url.getHost() != null && url.getUserInfo() == null) {
                return url;
            }
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException("this is no URL: " + e.getReason(), e);
        }
        throw new IllegalArgumentException("expected an http or https URL, with no user or password before its host");
    }
}
