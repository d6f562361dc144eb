package io.batchgate.gateway.service.queries;

import io.batchgate.gateway.ledger.model.Contact;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whom the gateway exchanges files with, and the gateway's own keys. */
public record Partners(List<SystemLine> systems, List<EndpointLine> endpoints, List<OwnKey> ownKeys) {
    /**
     * One source or target system.
     *
     * @param logins how it may log in: key, password, token
     * @param sends how many feeds come from it
     * @param receives how many go to it
     * @param keyExpiry of its OpenPGP key; null if it has none, or that never expires
     * @param limit its bandwidth now, in bytes per second
     */
    public record SystemLine(
            String code,
            List<String> logins,
            int sends,
            int receives,
            Contact contact,
            boolean hasPgpKey,
            @Nullable Instant keyExpiry,
            @Nullable Long limit) {}

    /** Has its URL without a query, and the systems and syncs that use it. */
    public record EndpointLine(
            String name,
            String url,
            List<String> usedBy,
            Contact contact,
            @Nullable Long limit) {}

    /** Is called pgp, https or console. */
    public record OwnKey(String name, @Nullable Instant expiry) {}
}
