package io.batchgate.gateway.pipeline.loading;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.FeedLoad;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.LoadStep;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.ledger.status.Holds;
import io.batchgate.gateway.pipeline.steps.Outcome;
import io.batchgate.gateway.pipeline.steps.StepPlans;
import io.batchgate.gateway.pipeline.steps.StepSequence;
import io.batchgate.loader.spi.RowFilter;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import io.batchgate.naming.Extent;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The start of a load that was added to a running feed. An increment alone would leave its new table incomplete, so the files
 * from the last full one on get a step for this load first. A table that has rows is continued from those.
 */
record CatchUp(LoadStep step, Timeline timeline) {
    /** Empty if the step can go on. */
    Optional<Outcome> outcome() throws WarehouseException {
        Destination destination = timeline.destination();
        FeedLoad load = destination.load();
        if (destination.writer() != null
                || step.kind() != Step.Kind.LOAD
                || !load.rules().mode().mergesByKey()) {
            return Optional.empty();
        }
        if (timeline.read(this::lackingSteps).isEmpty()
                || !timeline.table()
                        .count(RowFilter.having(load.rules().constants()))
                        .isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(Outcome.progressed(Message.of("pipeline.catches-up")).then(tx -> {
            for (TrackedFile file : lackingSteps(tx)) {
                Holds holds = new Holds(tx);
                StepSequence.append(
                        tx,
                        file,
                        requireNonNull(file.acceptedId()),
                        StepPlans.onTable(Step.Kind.LOAD, step.slot(), load.settings(), destination.feeds()),
                        holds.awaitsApproval(file) ? Step.Approval.AWAITED : Step.Approval.NONE);
            }
        }));
    }

    /** Those from the last full file up to this step's date on, later ones included. */
    private List<TrackedFile> lackingSteps(LedgerTransaction tx) {
        FeedLoad load = timeline.destination().load();
        List<TrackedFile> files = tx.files().of(load.feed().key(), load.target()).stream()
                .filter(file -> file.acceptedId() != null)
                .toList();
        LocalDate base = files.stream()
                .map(TrackedFile::path)
                .filter(path -> path.extent() == Extent.ALL
                        && !path.folder().date().isAfter(step.path().folder().date()))
                .map(path -> path.folder().date())
                .max(Comparator.naturalOrder())
                .orElse(Chain.FIRST_DATE);
        Set<Long> planned = tx.loadSteps().of(timeline.destination().key(), base).stream()
                .map(LoadStep::fileId)
                .collect(Collectors.toSet());
        return files.stream()
                .filter(file -> !file.path().folder().date().isBefore(base) && !planned.contains(file.id()))
                .toList();
    }
}
