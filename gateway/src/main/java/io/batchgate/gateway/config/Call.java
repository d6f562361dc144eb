package io.batchgate.gateway.config;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Something that the gateway sets off, and how it is tried. */
public record Call(Action action, Duration timeout, int retries, List<Integer> okExit, boolean idempotent) {
    static final List<String> OPTIONS = List.of("timeout", "retries", "ok-exit", "idempotent");

    public sealed interface Action {
        /** What a receipt calls it. It holds no secret. */
        String name();
    }

    public record Run(List<String> command) implements Action {
        @Override
        public String name() {
            return command.get(0);
        }
    }

    public record Http(
            String url,
            String method,
            Map<String, String> headers,
            @Nullable String body) implements Action {
        @Override
        public String name() {
            return url.replaceFirst("^https?://([^/?#@]*@)?([^/?#]*).*", "$2");
        }
    }

    public record Sql(String database, Path file) implements Action {
        @Override
        public String name() {
            return database + " " + file.getFileName();
        }
    }

    /** Writing a feed's file from its database. */
    public record Extract(String feed, String database) implements Action {
        @Override
        public String name() {
            return database;
        }
    }

    /** Reads the options that stand beside the action's key. */
    static Call of(Action action, Section section) {
        List<Integer> okExit = section.list("ok-exit", Values.between(0, 255));
        return new Call(
                action,
                section.optional("timeout", Values::duration).orElse(Duration.ofHours(1)),
                section.optional("retries", Values.between(0, 1000)).orElse(0),
                okExit.isEmpty() ? List.of(0) : okExit,
                section.flag("idempotent"));
    }

    static Call run(Section section) {
        List<String> command = section.list("run", Function.identity());
        if (command.isEmpty()) {
            throw section.fault("run", "run: expected a command and its arguments, such as [loader, \"{file}\"]");
        }
        return of(new Run(command), section);
    }

    static Call http(Section section) {
        Section http = section.section("http").allow("url", "method", "headers", "body");
        Section given = http.section("headers");
        Map<String, String> headers = new LinkedHashMap<>();
        given.names().forEach(name -> headers.put(name, given.required(name, value -> header(name, value))));
        String method = http.optional(
                        "method",
                        text -> Values.oneOf("method", List.of("GET", "POST", "PUT", "PATCH", "DELETE"))
                                .apply(text.toUpperCase(Locale.ROOT)))
                .orElse("POST");
        return of(new Http(http.required("url", Call::url), method, headers, http.text("body")), section);
    }

    static Call sql(Section section, Set<String> databases, Home home) {
        Section sql = section.section("sql").allow("database", "file");
        return of(
                new Sql(
                        sql.required("database", Values.oneOf("database", databases)),
                        sql.required("file", home::existingFile)),
                section);
    }

    /** The value is never quoted, since it may be a secret. */
    private static String header(String name, String value) {
        try {
            HttpRequest.newBuilder().header(name, value);
            return value;
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "this header cannot be set, or has a line break or a character outside Latin-1", e);
        }
    }

    private static String url(String text) {
        if (text.contains("${")) {
            // A command that has no use for it is reading the settings without the gateway's environment.
            return text;
        }
        try {
            URI url = new URI(text.replaceAll("\\{[a-z]+}", "x"));
            if (text.matches("https?://[^/?#{]+([/?].*)?") && url.getHost() != null && url.getUserInfo() == null) {
                return text;
            }
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException("this is no URL: " + e.getReason(), e);
        }
        throw new IllegalArgumentException(
                "expected an http or https URL with a fixed host; credentials go in 'headers'");
    }
}
