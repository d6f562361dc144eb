package io.batchgate.gateway.alerts;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.ledger.Audit;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.Routes;
import io.batchgate.gateway.settings.Settings;
import io.batchgate.gateway.terms.Alert;
import jakarta.mail.MessagingException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Mails the alerts that have gathered for each recipient of one server. Each has a mail of its own, so a refused address holds up no other. */
record MailCourier(List<Recipient> recipients, Settings settings, Ledger ledger, Clock clock) implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(MailCourier.class);
    private static final Duration GATHERING = Duration.ofMinutes(1);
    private static final int LOT = 5000;

    @Override
    public void run() {
        for (Recipient recipient : recipients) {
            ledger.read(books -> books.routes().ready(Recipient.idOf(recipient.address())))
                    .ifPresent(route -> serve(recipient, route));
        }
    }

    private void serve(Recipient recipient, Routes.Route route) {
        record Backlog(List<Alert> fresh, List<Alert> toldOutages) {}
        Backlog backlog = ledger.read(books -> {
            List<Alert> untold = books.alerts().after(route.toldTo(), LOT);
            return new Backlog(
                    untold, untold.isEmpty() ? List.of() : books.alerts().ofOutages(route.toldTo()));
        });
        List<Alert> fresh = backlog.fresh();
        if (fresh.isEmpty()) {
            return;
        }
        List<Notice> wanted = wanted(recipient, fresh);
        if (!wanted.isEmpty()) {
            if (fresh.size() < LOT && !isDue(wanted, wanted(recipient, backlog.toldOutages()))) {
                return;
            }
            try {
                new Mail(recipient, wanted, clock).send();
            } catch (MessagingException e) {
                String fault = Audit.tame(String.valueOf(e.getMessage()).strip(), 300);
                if (!fault.equals(route.fault())) {
                    LOG.warn("The {} does not go out, and will be sent again: {}", route.name(), fault);
                }
                ledger.change(books -> books.routes().fail(route.id(), fault));
                return;
            }
        }
        ledger.change(books ->
                books.routes().advance(route.id(), fresh.get(fresh.size() - 1).id()));
    }

    /**
     * A mail goes a minute after its first alert. More files that are stuck in an outage which the recipient has been
     * told of set none off, and go with the next one.
     */
    private boolean isDue(List<Notice> wanted, List<Notice> toldOutages) {
        Set<String> told = toldOutages.stream()
                .map(notice -> requireNonNull(notice.alert().outage()))
                .collect(Collectors.toSet());

        // What has kept quiet through an outage gives its recoveries a minute to gather.
        return wanted.stream()
                .map(Notice::alert)
                .filter(alert ->
                        alert.outage() == null || (alert.open() && !told.contains(alert.outage()) && !isEnding(wanted)))
                .anyMatch(alert -> !alert.at().plus(GATHERING).isAfter(clock.instant()));
    }

    private static boolean isEnding(List<Notice> wanted) {
        return wanted.stream().anyMatch(notice -> notice.alert().kind() == Alert.Kind.RECOVERED);
    }

    private List<Notice> wanted(Recipient recipient, List<Alert> alerts) {
        return alerts.stream()
                .map(alert -> Notice.of(alert, settings))
                .filter(recipient::wants)
                .toList();
    }
}
