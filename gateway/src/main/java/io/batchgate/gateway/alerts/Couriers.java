package io.batchgate.gateway.alerts;

import com.google.common.collect.Comparators;
import io.batchgate.gateway.ledger.Books;
import io.batchgate.gateway.ledger.Chores;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.settings.AlertRoute;
import io.batchgate.gateway.settings.Care;
import io.batchgate.gateway.settings.Feed;
import io.batchgate.gateway.settings.Job;
import io.batchgate.gateway.settings.Settings;
import io.batchgate.gateway.settings.Token;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The chores that deliver alerts under some settings. Each has a thread, so a route that hangs holds up no other. */
public final class Couriers {
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private final Map<String, String> routeNames = new HashMap<>();
    private final List<Chores.Chore> chores = new ArrayList<>();

    public Couriers(Settings settings, Ledger ledger, Clock clock) {
        Map<URI, Care.Severity> webhooks = new HashMap<>();
        Map<String, Recipient> recipients = new TreeMap<>();
        for (AlertRoute route : settings.alerts()) {
            if (route instanceof AlertRoute.Webhook webhook) {
                webhooks.merge(webhook.url(), webhook.severity(), Comparators::min);
            } else if (route instanceof AlertRoute.Email email) {
                email.to()
                        .forEach(address -> recipients.merge(
                                Recipient.idOf(address),
                                new Recipient(address, email, email.severity()),
                                Recipient::wider));
            }
        }
        // Owners are mailed through the first server.
        settings.alerts().stream()
                .flatMap(route -> route instanceof AlertRoute.Email email ? Stream.of(email) : Stream.empty())
                .findFirst()
                .ifPresent(server -> Stream.concat(
                                settings.feeds().all().stream().map(Feed::care),
                                settings.jobs().all().stream().map(Job::care))
                        .flatMap(care -> care.ownerAddresses().stream())
                        .forEach(owner ->
                                recipients.putIfAbsent(Recipient.idOf(owner), new Recipient(owner, server, null))));

        webhooks.forEach((url, severity) -> {
            // The URL may be a secret, so the ledger gets only its hash and host.
            String id = "webhook " + Token.hash(url.toString());
            routeNames.put(id, "webhook " + url.getHost());
            chores.add(new Chores.Chore(id, PAUSE, new WebhookCourier(id, url, severity, settings, ledger, clock)));
        });
        recipients.forEach((id, recipient) -> routeNames.put(id, "mail to " + recipient.address()));
        recipients.values().stream()
                .collect(Collectors.groupingBy(recipient -> recipient.server().smtp()))
                .forEach((server, group) -> chores.add(
                        new Chores.Chore("mail " + server, PAUSE, new MailCourier(group, settings, ledger, clock))));
    }

    public List<Chores.Chore> chores() {
        return chores;
    }

    public void register(Books books) {
        books.routes().set(routeNames);
    }
}
