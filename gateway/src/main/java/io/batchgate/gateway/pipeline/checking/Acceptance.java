package io.batchgate.gateway.pipeline.checking;

import io.batchgate.gateway.config.Catalog;
import io.batchgate.gateway.config.Target;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.pipeline.steps.StepPlans;
import io.batchgate.gateway.pipeline.steps.StepSequence;
import io.batchgate.naming.FilePath;
import java.util.List;

/** What follows once a check or a person has accepted a version. It works inside a transaction. */
public record Acceptance(LedgerTransaction tx, Catalog catalog) {

    /** The steps that the settings give a path. */
    public List<Step.Plan> plans(FilePath path) {
        return catalog.feeds().targetOf(path).map(target -> plans(path, target)).orElse(List.of());
    }

    List<Step.Plan> plans(FilePath path, Target target) {
        return StepPlans.of(
                catalog,
                path.folder().target(),
                target,
                tx.loadSlots().fix(catalog.feeds().loadsOf(path)));
    }

    /** Gives the version to the targets that are a {@code copy-of} its own, and begins their steps. */
    public void copy(TrackedFile file, long versionId, Step.Approval approval) {
        String own = file.path().folder().target();
        for (String target : catalog.feeds().of(file.path()).orElseThrow().copiesOf(own)) {
            TrackedFile copy = tx.files().track(file.path().withTarget(target), file.feed());
            long copyId = tx.lifecycle().acceptCopy(tx.versions().get(versionId), copy, own);
            StepSequence.begin(tx, copy, copyId, plans(copy.path()), approval, step -> false);
        }
    }
}
