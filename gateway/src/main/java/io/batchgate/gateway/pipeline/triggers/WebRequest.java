package io.batchgate.gateway.pipeline.triggers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.PercentEscaper;
import com.google.common.xml.XmlEscapers;
import io.batchgate.gateway.config.Call;
import io.batchgate.gateway.ledger.Step;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.UnaryOperator;
import tools.jackson.core.io.JsonStringEncoder;

/** Makes one HTTP request, and keeps the start of its answer. It follows no redirect. */
final class WebRequest {
    private static final int KEPT_OUTPUT = 64 * 1024;
    private static final UnaryOperator<String> IN_URL = new PercentEscaper("-._/", false)::escape;
    private static final HttpClient CLIENT = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(30))
            .build();

    private WebRequest() {}

    static Step.Attempt send(Call.Http http, Placeholders placeholders, Duration timeout, Clock clock) {
        Instant started = clock.instant();
        ByteArrayOutputStream answer = new ByteArrayOutputStream();
        CompletableFuture<HttpResponse<Void>> response;
        try {
            response = CLIENT.sendAsync(
                    request(http, placeholders),
                    HttpResponse.BodyHandlers.ofByteArrayConsumer(part -> part.ifPresent(
                            bytes -> answer.write(bytes, 0, Math.min(bytes.length, KEPT_OUTPUT - answer.size())))));
        } catch (IllegalArgumentException e) {
            return new Step.Attempt(
                    started, clock.instant(), null, "the URL or a header is not valid once it is filled in");
        }
        try {
            int status = response.get(timeout.toMillis(), TimeUnit.MILLISECONDS).statusCode();
            return new Step.Attempt(
                    started, clock.instant(), status, answer.toString(UTF_8).replace('\0', ' '));
        } catch (TimeoutException e) {
            response.cancel(true);
            return new Step.Attempt(started, clock.instant(), null, "(ended at its timeout)");
        } catch (ExecutionException e) {
            return new Step.Attempt(
                    started, clock.instant(), null, http.name() + " could not be reached: " + e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("the gateway stopped waiting for the answer", e);
        }
    }

    private static HttpRequest request(Call.Http http, Placeholders placeholders) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(placeholders.fill(http.url(), IN_URL)));
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.putAll(http.headers());
        String body = Objects.requireNonNullElse(http.body(), "");
        if (!body.isEmpty()) {
            headers.putIfAbsent(
                    "Content-Type",
                    body.matches("(?s)\\s*(\\{\\s*\"|\\[).*") ? "application/json" : "text/plain; charset=UTF-8");
        }
        headers.forEach((name, value) -> request.header(name, placeholders.fill(value)));
        return request.method(
                        http.method(),
                        HttpRequest.BodyPublishers.ofString(
                                placeholders.fill(body, escapeFor(headers.getOrDefault("Content-Type", "")))))
                .build();
    }

    private static UnaryOperator<String> escapeFor(String contentType) {
        if (contentType.contains("json")) {
            return value -> {
                StringBuilder escaped = new StringBuilder();
                JsonStringEncoder.getInstance().quoteAsString(value, escaped);
                return escaped.toString();
            };
        }
        if (contentType.contains("xml")) {
            return XmlEscapers.xmlAttributeEscaper()::escape;
        }
        return contentType.contains("urlencoded") ? IN_URL : UnaryOperator.identity();
    }
}
