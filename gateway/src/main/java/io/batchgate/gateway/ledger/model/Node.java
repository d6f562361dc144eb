package io.batchgate.gateway.ledger.model;

import java.time.Instant;

/** A gateway that serves the ledger, and when it last said so. */
public record Node(String id, String host, Instant started, Instant seen) {}
