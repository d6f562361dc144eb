package io.batchgate.gateway.monitoring.alerts;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import io.batchgate.gateway.config.ServicePolicy;
import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.ledger.AlertCursors;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.model.Alert;
import io.batchgate.gateway.ledger.model.Json;
import io.batchgate.naming.Parts;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Clock;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JsonGenerator;

/** Posts each alert to one webhook, in order. After a crash the last one may come twice, with the same id. */
record WebhookSender(String id, URI url, ServicePolicy.Severity least, Settings settings, Ledger ledger, Clock clock)
        implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(WebhookSender.class);
    private static final Duration PATIENCE = Duration.ofSeconds(15);
    private static final int LOT = 200;
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @Override
    public void run() {
        Optional<AlertCursors.Route> route = ledger.read(tx -> tx.routes().ready(id));
        if (route.isEmpty()) {
            return;
        }
        for (Alert alert : ledger.read(tx -> tx.alerts().after(route.get().deliveredTo(), LOT))) {
            // A gateway that was frozen finds here that another has gone on.
            if (ledger.read(tx -> tx.routes().ready(id))
                    .filter(now -> now.deliveredTo() < alert.id())
                    .isEmpty()) {
                return;
            }
            Notification notice = Notification.of(alert, settings);
            String fault = notice.reaches(least) ? post(notice) : null;
            if (fault != null) {
                if (!fault.equals(route.get().fault())) {
                    LOG.warn(
                            "Alerts do not reach the {}, and will be sent again: {}",
                            route.get().name(),
                            fault);
                }
                ledger.change(tx -> tx.routes().fail(id, fault));
                return;
            }
            ledger.change(tx -> tx.routes().advance(id, alert.id()));
        }
    }

    /** Returns why it failed, in words without the URL. */
    private @Nullable String post(Notification notice) {
        CompletableFuture<HttpResponse<Void>> answer = CLIENT.sendAsync(
                HttpRequest.newBuilder(url)
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofByteArray(json(notice)))
                        .build(),
                HttpResponse.BodyHandlers.discarding());
        try {
            int status = requireNonNull(Uninterruptibles.getUninterruptibly(answer, PATIENCE))
                    .statusCode();
            return status / 100 == 2 ? null : "it answered " + status;
        } catch (TimeoutException e) {
            answer.cancel(true);
            return "it gave no answer in " + PATIENCE.toSeconds() + " s";
        } catch (ExecutionException e) {
            return "it could not be reached: " + e.getCause();
        }
    }

    private byte[] json(Notification notice) {
        Alert alert = notice.alert();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = Json.lines(bytes)) {
            json.writeStartObject()
                    .writeNumberProperty("id", alert.id())
                    .writeStringProperty("kind", alert.kind().toString())
                    .writeStringProperty("severity", notice.severity().toString())
                    .writeStringProperty("feed", alert.feed())
                    .writeStringProperty("date", Parts.format(alert.date()))
                    .writeStringProperty("path", alert.path())
                    .writeStringProperty("message", alert.message());
            Json.optional(json, "owner", notice.owner());
            Json.optional(
                    json,
                    "at",
                    alert.at()
                            .truncatedTo(ChronoUnit.SECONDS)
                            .atZone(clock.getZone())
                            .toOffsetDateTime());
            json.writeEndObject();
        }
        return bytes.toByteArray();
    }
}
