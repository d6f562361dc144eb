package io.batchgate.gateway.ledger;

import io.batchgate.gateway.store.Blob;
import java.time.Clock;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The ledger's tables, for use inside a transaction. */
public record Books(
        TrackedFiles files,
        Uploads uploads,
        Versions versions,
        Definitions definitions,
        Steps steps,
        History history,
        TaskQueue tasks) {

    Books(JdbcClient sql, TaskQueue tasks, Clock clock) {
        this(
                new TrackedFiles(sql),
                new Uploads(sql, clock),
                new Versions(sql, clock),
                new Definitions(sql),
                new Steps(sql, tasks, clock),
                new History(sql, clock),
                tasks);
    }

    /** Does something outside the ledger once this transaction has committed, and not if it fails. */
    public static void afterCommit(Runnable action) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                action.run();
            }
        });
    }

    /** Says whether this transaction has committed, once it has ended either way. */
    static void afterCompletion(Consumer<Boolean> action) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCompletion(int status) {
                action.accept(status != STATUS_ROLLED_BACK);
            }
        });
    }

    /** Every stored file that the ledger names, of those whose names start this way. */
    public Set<Blob> blobsStarting(String prefix) {
        Set<Blob> blobs = new HashSet<>(uploads.blobsBetween(prefix, prefix + "~"));
        blobs.addAll(versions.blobsBetween(prefix, prefix + "~"));
        return blobs;
    }
}
