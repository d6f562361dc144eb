package io.batchgate.gateway.ledger.model;

import io.batchgate.message.Message;
import java.util.List;

/** What a walk through the store came to. Each line names a file. */
public record StoreReport(long files, long bytes, List<Message> faults, List<String> unknown) {}
