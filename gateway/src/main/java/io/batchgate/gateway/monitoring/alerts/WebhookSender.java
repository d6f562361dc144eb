package io.batchgate.gateway.monitoring.alerts;

import io.batchgate.gateway.config.AlertRoute;
import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.ledger.AlertCursors;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.model.Alert;
import io.batchgate.gateway.ledger.model.Json;
import io.batchgate.message.Message;
import io.batchgate.naming.Parts;
import io.batchgate.transfer.http.HttpCall;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JsonGenerator;

/** Posts each alert to one webhook, in order. After a crash the last one may come twice, with the same id. */
record WebhookSender(String id, AlertRoute.Webhook webhook, Settings settings, Ledger ledger, Clock clock)
        implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(WebhookSender.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(15);
    private static final Map<String, String> HEADERS = Map.of("Content-Type", "application/json");
    private static final int BATCH = 200;

    @Override
    public void run() {
        ledger.read(tx -> tx.routes().ready(id)).ifPresent(this::serve);
    }

    private void serve(AlertCursors.Route route) {
        for (Alert alert : ledger.read(tx -> tx.alerts().after(route.deliveredTo(), BATCH))) {
            // A gateway that was frozen finds here that another has gone on.
            if (ledger.read(tx -> tx.routes().ready(id))
                    .filter(now -> now.deliveredTo() < alert.id())
                    .isEmpty()) {
                return;
            }
            Notification notification = Notification.of(alert, settings);
            Message fault = notification.reaches(webhook.severity()) ? post(notification) : null;
            if (fault != null) {
                if (!fault.equals(route.fault())) {
                    LOG.warn("Alerts do not reach the {}, and will be sent again: {}", route.name(), fault);
                }
                ledger.change(tx -> tx.routes().fail(id, fault));
                return;
            }
            ledger.change(tx -> tx.routes().advance(id, alert.id()));
        }
    }

    /** Returns why it failed, in words without the URL. */
    private @Nullable Message post(Notification notification) {
        try {
            int status = HttpCall.send("POST", webhook.url(), HEADERS, json(notification), TIMEOUT)
                    .status();
            return status / 100 == 2 ? null : Message.of("monitoring.webhook-status", status);
        } catch (IOException e) {
            return Message.from(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Message.of("pipeline.gateway-stopped");
        }
    }

    private byte[] json(Notification notification) {
        Alert alert = notification.alert();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = Json.lines(bytes)) {
            json.writeStartObject()
                    .writeNumberProperty("id", alert.id())
                    .writeStringProperty("kind", alert.kind().toString())
                    .writeStringProperty("severity", notification.severity().toString())
                    .writeStringProperty("feed", alert.feed())
                    .writeStringProperty("date", Parts.format(alert.date()))
                    .writeStringProperty("path", alert.path())
                    .writeStringProperty("message", alert.message().render(webhook.language()));
            Json.optional(json, "owner", notification.owner());
            Json.optional(
                    json, "at", OffsetDateTime.ofInstant(alert.at().truncatedTo(ChronoUnit.SECONDS), clock.getZone()));
            json.writeEndObject();
        }
        return bytes.toByteArray();
    }
}
