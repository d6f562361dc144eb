package io.batchgate.gateway.pipeline.triggers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.PercentEscaper;
import com.google.common.xml.XmlEscapers;
import io.batchgate.gateway.config.Call;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.message.Message;
import io.batchgate.transfer.http.HttpCall;
import java.io.IOException;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import tools.jackson.core.io.JsonStringEncoder;

/** Makes one HTTP request, and keeps the start of its answer. It follows no redirect. */
final class WebRequest {

    private static final UnaryOperator<String> IN_URL = new PercentEscaper("-._/", false)::escape;

    private WebRequest() {}

    static Step.Attempt send(Call.Http http, Placeholders placeholders, Duration timeout, Clock clock) {
        Instant started = clock.instant();
        try {
            HttpCall.Response response = send(http, placeholders, timeout);
            return new Step.Attempt(
                    started,
                    clock.instant(),
                    response.status(),
                    Message.from(response.body().replace('\0', ' ')));
        } catch (IllegalArgumentException e) {
            return new Step.Attempt(started, clock.instant(), null, Message.of("pipeline.invalid-request"));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("the gateway stopped waiting for the answer", e);
        } catch (IOException e) {
            return new Step.Attempt(
                    started,
                    clock.instant(),
                    null,
                    e instanceof HttpCall.TimedOutException
                            ? Message.of("pipeline.timed-out")
                            : Message.about(http.name(), e));
        }
    }

    private static HttpCall.Response send(Call.Http http, Placeholders placeholders, Duration timeout)
            throws IOException, InterruptedException {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.putAll(http.headers());
        String body = Objects.requireNonNullElse(http.body(), "");
        if (!body.isEmpty()) {
            headers.putIfAbsent(
                    "Content-Type",
                    body.matches("(?s)\\s*(\\{\\s*\"|\\[).*") ? "application/json" : "text/plain; charset=UTF-8");
        }
        headers.replaceAll((name, value) -> placeholders.fill(value));
        String filled = placeholders.fill(body, escapeFor(headers.getOrDefault("Content-Type", "")));
        return HttpCall.send(
                http.method(),
                URI.create(placeholders.fill(http.url(), IN_URL)),
                headers,
                filled.getBytes(UTF_8),
                timeout);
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
