package io.batchgate.gateway.pipeline.checking;

import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.pipeline.steps.StepPlans;
import io.batchgate.gateway.pipeline.steps.StepSequence;
import io.batchgate.naming.FilePath;

/** Fans an accepted version out to the targets that are a {@code copy-of} its own. It works inside a transaction. */
final class Copies {
    private Copies() {}

    static void accept(
            LedgerTransaction tx, Settings settings, TrackedFile file, long versionId, Step.Approval approval) {
        FilePath path = file.path();
        Version original = tx.versions().get(versionId);
        settings.feeds().of(path).orElseThrow().targets().forEach((code, target) -> {
            if (path.folder().target().equals(target.copyOf())) {
                TrackedFile copy = tx.files().track(path.withTarget(code), file.feed());
                long copyId = tx.versions()
                        .addCopy(original.id(), copy.id(), tx.uploads().addCopy(original.uploadId(), copy));
                tx.files().setAccepted(copy.id(), copyId);
                tx.files().setNotice(copy.id(), null, false);
                tx.history()
                        .add(
                                copy,
                                "accepted version " + original.number() + ", as a copy of " + target.copyOf() + "'s");
                StepSequence.begin(
                        tx,
                        copy,
                        copyId,
                        StepPlans.of(target, settings.system(code).deliver()),
                        approval,
                        step -> false);
            }
        });
    }
}
