package io.batchgate.gateway.pipeline.loading;

import io.batchgate.gateway.config.FeedDefinition;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.ledger.model.VersionState;
import java.util.List;
import java.util.Optional;

/** A version with its load step, and whether a person has ever released a load of its file. */
record Loadable(TrackedFile file, Version version, FeedDefinition definition, Step step, boolean wasReleased) {
    /**
     * The version of a file that belongs in its table: the accepted one or, while that is a correction that waits for
     * a person, the one before.
     */
    static Optional<Loadable> inForce(LedgerTransaction tx, TrackedFile file) {
        if (file.acceptedId() == null) {
            return Optional.empty();
        }
        List<Step> steps = tx.steps().of(file.id());
        boolean wasReleased = steps.stream()
                .anyMatch(step -> step.kind() == Step.Kind.LOAD && step.approval() == Step.Approval.RELEASED);
        return steps.stream()
                .filter(step -> step.kind() == Step.Kind.LOAD && step.approval() != Step.Approval.AWAITED)
                .reduce((older, newer) -> newer)
                .map(step -> {
                    Version version = tx.versions().get(step.versionId());
                    return new Loadable(file, version, tx.definitions().of(version), step, wasReleased);
                })
                .filter(stored -> stored.version().state() == VersionState.ACCEPTED
                        && stored.definition().layout() != null);
    }
}
