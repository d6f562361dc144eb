package io.batchgate.gateway.pipeline.loading;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.FeedDefinition;
import io.batchgate.gateway.config.Limits;
import io.batchgate.gateway.config.Target;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.pipeline.checking.FileCheck;
import io.batchgate.gateway.store.Store;
import io.batchgate.loader.Load;
import io.batchgate.naming.FilePath;
import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Turns what the ledger and the store have of a version into what a warehouse takes. */
record Loads(Store store, Supplier<Limits> limits) {
    /** A version with its load step, and whether a person has ever released a load of its file. */
    record Loadable(TrackedFile file, Version version, FeedDefinition definition, Step step, boolean wasReleased) {}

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
                .filter(stored -> stored.version().state() == Version.State.ACCEPTED
                        && stored.definition().layout() != null);
    }

    static Load describe(Loadable stored, Target.LoadSettings destination) {
        FilePath path = stored.file().path();
        return new Load(
                stored.step().attemptId(),
                stored.file().feed(),
                path.toString(),
                requireNonNull(stored.version().number()),
                requireNonNull(stored.version().content()).sha256(),
                path.folder().date(),
                destination.table(),
                destination.constants());
    }

    RowSource rows(Loadable stored) throws IOException {
        Path content = store.path(requireNonNull(stored.version().content()).blob());
        return FileCheck.dataFile(
                        () -> Files.newInputStream(content),
                        requireNonNull(stored.definition().layout()),
                        stored.file().path(),
                        limits.get(),
                        store.scratch())
                .goodRows(requireNonNull(stored.version().rows()));
    }
}
