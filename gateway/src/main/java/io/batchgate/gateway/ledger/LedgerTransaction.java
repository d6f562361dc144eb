package io.batchgate.gateway.ledger;

import io.batchgate.gateway.store.Blob;
import java.time.Clock;
import java.util.HashSet;
import java.util.Set;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The ledger's tables, for use inside a transaction. */
public record LedgerTransaction(
        TrackedFiles files,
        Uploads uploads,
        Versions versions,
        Definitions definitions,
        Steps steps,
        History history,
        CollectedFiles collected,
        Overrides overrides,
        JobRuns jobRuns,
        FileSummaries summaries,
        DeadlineCursors deadlineCursors,
        Alerts alerts,
        AlertCursors routes,
        Audit audit,
        Accounts accounts,
        Contacts contacts,
        Nodes nodes,
        Removals removals,
        StoredFiles storedFiles,
        TaskQueue tasks) {

    LedgerTransaction(JdbcClient sql, TaskQueue tasks, Clock clock) {
        this(
                new TrackedFiles(sql, clock),
                new Uploads(sql, clock),
                new Versions(sql, clock),
                new Definitions(sql),
                new Steps(sql, tasks, clock),
                new History(sql, clock),
                new CollectedFiles(sql),
                new Overrides(sql, clock),
                new JobRuns(sql, tasks, clock),
                new FileSummaries(sql),
                new DeadlineCursors(sql),
                new Alerts(sql, clock),
                new AlertCursors(sql, clock),
                new Audit(sql, clock),
                new Accounts(sql),
                new Contacts(sql),
                new Nodes(sql, clock),
                new Removals(sql, clock),
                new StoredFiles(sql),
                tasks);
    }

    public FileLifecycle lifecycle() {
        return new FileLifecycle(this);
    }

    /** Does something outside the ledger once this transaction is on disk, and not if it fails. */
    public static void afterCommit(Runnable action) {
        TransactionCallbacks.add(committed -> {
            if (committed) {
                action.run();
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
