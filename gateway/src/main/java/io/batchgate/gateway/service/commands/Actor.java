package io.batchgate.gateway.service.commands;

import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.model.AuditEntry;
import org.jspecify.annotations.Nullable;

/**
 * Who intervenes, and why.
 *
 * @param address where a console user is; null on the command line
 */
public record Actor(
        String name, @Nullable String address, @Nullable String reason) {
    /** A line for the history, such as "withdrawn by ann: sent twice". */
    public String did(String what) {
        return explain(what + " by " + name);
    }

    /** Writes to the audit trail, inside a transaction. */
    public void audit(LedgerTransaction tx, @Nullable String about, String what) {
        tx.audit().add(AuditEntry.Kind.ACTION, name, address, about, explain(what));
    }

    private String explain(String what) {
        return (what + (reason == null || reason.isBlank() ? "" : ": " + reason)).replaceAll("\\p{Cc}", " ");
    }
}
