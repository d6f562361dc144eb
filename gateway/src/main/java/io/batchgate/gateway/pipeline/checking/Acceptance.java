package io.batchgate.gateway.pipeline.checking;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.Catalog;
import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.Target;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.pipeline.deriving.CopyVersions;
import io.batchgate.gateway.pipeline.deriving.DerivedFiles;
import io.batchgate.gateway.pipeline.steps.StepPlans;
import io.batchgate.naming.FilePath;
import java.util.List;

/** What follows once a check or a person has accepted a version. It works inside a transaction. */
public record Acceptance(LedgerTransaction tx, Catalog catalog) {

    /** The steps that the settings give a path. */
    public List<Step.Plan> plans(FilePath path) {
        return catalog.feeds().targetOf(path).map(target -> plans(path, target)).orElse(List.of());
    }

    List<Step.Plan> plans(FilePath path, Target target) {
        return StepPlans.of(tx, catalog, path, target);
    }

    /** Gives the version to the targets that are a {@code copy-of} its own, and begins their steps or their deriving. */
    public void copy(TrackedFile file, long versionId, Step.Approval approval) {
        Feed feed = catalog.feeds().of(file.path()).orElseThrow();
        CopyVersions copies = new CopyVersions(tx, catalog);
        for (String target : feed.copiesOf(file.path().folder().target())) {
            if (requireNonNull(feed.targets().get(target)).derivation() == null) {
                copies.copy(file, versionId, target, approval);
            }
        }
        new DerivedFiles(tx, catalog).review(file.path(), approval);
    }
}
