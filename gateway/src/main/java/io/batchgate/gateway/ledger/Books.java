package io.batchgate.gateway.ledger;

import io.batchgate.gateway.store.Blob;
import java.time.Clock;
import java.util.HashSet;
import java.util.Set;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The ledger's tables, for use inside a transaction. */
public record Books(
        TrackedFiles files,
        Uploads uploads,
        Versions versions,
        Definitions definitions,
        Steps steps,
        History history,
        Collected collected,
        Marks marks,
        JobRuns jobRuns,
        Glances glances,
        Watches watches,
        Alerts alerts,
        Routes routes,
        Audit audit,
        Accounts accounts,
        Contacts contacts,
        Nodes nodes,
        Removals removals,
        Holdings holdings,
        TaskQueue tasks) {

    Books(JdbcClient sql, TaskQueue tasks, Clock clock) {
        this(
                new TrackedFiles(sql, clock),
                new Uploads(sql, clock),
                new Versions(sql, clock),
                new Definitions(sql),
                new Steps(sql, tasks, clock),
                new History(sql, clock),
                new Collected(sql),
                new Marks(sql, clock),
                new JobRuns(sql, tasks, clock),
                new Glances(sql),
                new Watches(sql),
                new Alerts(sql, clock),
                new Routes(sql, clock),
                new Audit(sql, clock),
                new Accounts(sql),
                new Contacts(sql),
                new Nodes(sql, clock),
                new Removals(sql, clock),
                new Holdings(sql),
                tasks);
    }

    /** Does something outside the ledger once this transaction is on disk, and not if it fails. */
    public static void afterCommit(Runnable action) {
        Aftermath.add(committed -> {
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
