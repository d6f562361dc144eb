package io.batchgate.gateway.ports.https;

import com.google.common.base.CharMatcher;
import io.batchgate.gateway.intake.RefusedException;
import io.batchgate.gateway.ledger.model.AuditEntry;
import io.batchgate.gateway.ports.tree.AccessControl;
import io.batchgate.gateway.ports.tree.Tree;
import io.batchgate.gateway.ports.tree.TreePath;
import io.batchgate.gateway.store.DiskFullException;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets a request in, hands it to its method, and turns what goes wrong into an answer. */
final class Requests {
    private static final Logger LOG = LoggerFactory.getLogger(Requests.class);
    private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+)");
    private static final Pattern ORIGIN = Pattern.compile("(?i)^https?://[^/]*");
    private static final String METHODS = "GET, HEAD, PUT, DELETE, MOVE";

    private final AccessControl access;

    Requests(AccessControl access) {
        this.access = access;
    }

    void answer(HttpExchange exchange) {
        String who = exchange.client().getHostAddress();
        Tree tree = null;
        try {
            try {
                String system = identify(exchange);
                who = system;
                try (AccessControl.Place place = enter(exchange, system)) {
                    tree = access.tree(system, exchange.client(), exchange.liveness());
                    dispatch(exchange, tree);
                }
            } catch (ClientConnection.Gone e) {
                throw e;
            } catch (IOException | RuntimeException e) {
                HttpStatusException objection = explain(e, who);
                String reason = String.valueOf(objection.getMessage());
                if (!objection.status().equals(HttpResponseStatus.NOT_FOUND)) {
                    LOG.warn(
                            "Refused a request of {}: {}",
                            who,
                            CharMatcher.javaIsoControl().replaceFrom(reason, '?'));
                    if (tree != null) {
                        tree.noteRefusal(
                                TreePath.of(new QueryStringDecoder(
                                                exchange.request().uri())
                                        .rawPath()),
                                reason);
                    }
                }
                exchange.tell(objection.status(), reason);
            }
        } catch (ClientConnection.Gone e) {
            LOG.info("A request of {} was cut: {}", who, e.getMessage());
        }
    }

    private String identify(HttpExchange exchange) throws HttpStatusException {
        Throwable fault = exchange.request().decoderResult().cause();
        if (fault instanceof TooLongHttpHeaderException) {
            throw new HttpStatusException(
                    HttpResponseStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, "the headers are too large");
        }
        if (fault != null) {
            throw HttpStatusException.badRequest("this is no well-formed HTTP/1.1 request, or its path is too long");
        }
        Matcher bearer = BEARER.matcher(Objects.requireNonNullElse(exchange.header("Authorization"), ""));
        Optional<String> system =
                bearer.matches() ? access.systemWithToken(bearer.group(1), exchange.client()) : Optional.empty();
        if (system.isEmpty()) {
            access.activityLog()
                    .noteOnce(
                            AuditEntry.Kind.REFUSAL,
                            "?",
                            exchange.client().getHostAddress(),
                            "HTTPS login: a wrong token or address");
            exchange.with("WWW-Authenticate", "Bearer realm=\"Batchgate\"").dismiss();
            throw new HttpStatusException(
                    HttpResponseStatus.UNAUTHORIZED,
                    "send 'Authorization: Bearer TOKEN', with the token of a system that may connect from your address");
        }
        access.activityLog()
                .noteOnce(AuditEntry.Kind.LOGIN, system.get(), exchange.client().getHostAddress(), "HTTPS");
        return system.get();
    }

    private AccessControl.Place enter(HttpExchange exchange, String system) throws HttpStatusException {
        try {
            return access.enter(system, exchange.client());
        } catch (RefusedException e) {
            exchange.with("Retry-After", 5).dismiss();
            throw new HttpStatusException(HttpResponseStatus.TOO_MANY_REQUESTS, String.valueOf(e.getMessage()));
        }
    }

    private static void dispatch(HttpExchange exchange, Tree tree) throws IOException {
        TreePath path = path(exchange.request().uri());
        switch (exchange.request().method().name()) {
            case "GET", "HEAD" -> new Get(exchange, tree).answer(path);
            case "PUT" -> new Put(exchange, tree).answer(path);
            case "DELETE" -> {
                if (tree.find(path).isFolder()) {
                    tree.removeFolder(path);
                } else {
                    tree.delete(path);
                }
                exchange.tell(HttpResponseStatus.OK, "deleted");
            }
            case "MOVE" -> {
                String destination = exchange.header("Destination");
                if (destination == null) {
                    throw HttpStatusException.badRequest("MOVE needs the header 'Destination', with the new path");
                }
                tree.rename(path, path(destination));
                exchange.tell(HttpResponseStatus.CREATED, "renamed");
            }
            default -> {
                exchange.with("Allow", METHODS);
                throw new HttpStatusException(HttpResponseStatus.METHOD_NOT_ALLOWED, "this port takes " + METHODS);
            }
        }
    }

    private static TreePath path(String target) throws HttpStatusException {
        try {
            return TreePath.of(new QueryStringDecoder(ORIGIN.matcher(target).replaceFirst("")).path());
        } catch (IllegalArgumentException e) {
            throw HttpStatusException.badRequest("the path has a % that two hex digits do not follow");
        }
    }

    private static HttpStatusException explain(Exception failure, String who) {
        String message = String.valueOf(failure.getMessage());
        if (failure instanceof HttpStatusException objection) {
            return objection;
        }
        if (failure.getCause() instanceof RefusedException refusal) {
            return explain(refusal, who);
        }
        if (failure instanceof RefusedException refusal) {
            HttpResponseStatus status = switch (refusal.problem().code()) {
                case NOT_ALLOWED ->
                    refusal.isTransient() ? HttpResponseStatus.SERVICE_UNAVAILABLE : HttpResponseStatus.FORBIDDEN;
                case TOO_LARGE -> HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE;
                default -> HttpResponseStatus.UNPROCESSABLE_ENTITY;
            };
            return new HttpStatusException(status, message);
        }
        // A file that is missing from the store is the disk's fault, and its path is not for clients.
        if (failure instanceof NoSuchFileException missing
                && !String.valueOf(missing.getFile()).startsWith("/")) {
            return new HttpStatusException(
                    HttpResponseStatus.NOT_FOUND,
                    Objects.requireNonNullElse(missing.getReason(), "no such file or folder"));
        }
        if (failure instanceof DiskFullException) {
            return new HttpStatusException(HttpResponseStatus.INSUFFICIENT_STORAGE, message);
        }
        if (message.contains("No space left on device")) {
            return new HttpStatusException(HttpResponseStatus.INSUFFICIENT_STORAGE, "the gateway's disk is full");
        }
        if (failure instanceof FileSystemException || failure instanceof RuntimeException) {
            LOG.error("A request of {} failed", who, failure);
            return new HttpStatusException(
                    HttpResponseStatus.INTERNAL_SERVER_ERROR,
                    "the gateway has a fault, which its log shows; try again later");
        }
        return new HttpStatusException(HttpResponseStatus.SERVICE_UNAVAILABLE, message);
    }
}
