package io.batchgate.gateway.monitoring.alerts;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.AlertRoute;
import io.batchgate.gateway.config.ServicePolicy;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Someone who is mailed: every alert of a severity, and those of what they own.
 *
 * @param least null for someone who is only an owner
 */
record Recipient(String address, AlertRoute.Email server, ServicePolicy.@Nullable Severity least) {
    static String idOf(String address) {
        return "mail " + address.toLowerCase(Locale.ROOT);
    }

    /** Of two entries with one address, the one that takes more. */
    Recipient wider(Recipient other) {
        return requireNonNull(other.least).compareTo(requireNonNull(least)) < 0 ? other : this;
    }

    boolean wants(Notification notification) {
        return (least != null && notification.reaches(least))
                || notification.ownerAddresses().stream().anyMatch(address::equalsIgnoreCase);
    }
}
