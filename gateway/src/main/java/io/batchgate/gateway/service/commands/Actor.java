package io.batchgate.gateway.service.commands;

import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.model.AuditEntry;
import io.batchgate.message.Message;
import org.jspecify.annotations.Nullable;

/**
 * Who intervenes, and why.
 *
 * @param address where a console user is; null on the command line
 */
public record Actor(
        String name, @Nullable String address, @Nullable String reason) {
    /** A line for the history, such as "withdrawn by ann: sent twice". */
    Message did(Message what) {
        return withReason(Message.of("service.done-by", what, oneLine(name)));
    }

    /** Writes to the audit trail, inside a transaction. */
    public void audit(LedgerTransaction tx, @Nullable String about, Message what) {
        tx.audit().add(AuditEntry.Kind.ACTION, name, address, about, withReason(what));
    }

    private Message withReason(Message what) {
        return Message.about(what, reason == null || reason.isBlank() ? null : oneLine(reason));
    }

    private static String oneLine(String text) {
        return text.replaceAll("\\p{Cc}", " ");
    }
}
