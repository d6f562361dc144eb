package io.batchgate.gateway.pipeline.loading;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.FeedLoad;
import io.batchgate.gateway.config.FeedTarget;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.LoadStep;
import io.batchgate.gateway.ledger.TableLoads;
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
 * from the last full one on get a step for this load first. A correction or withdrawal can move that start back. A table that
 * has rows from elsewhere is continued from those.
 */
record CatchUp(LoadStep step, Timeline timeline) {
    /** Empty if the step can go on. */
    Optional<Outcome> outcome() throws WarehouseException {
        FeedLoad load = timeline.destination().load();
        if (!load.rules().mode().mergesByKey()) {
            return Optional.empty();
        }
        List<TimelineFile> present = timeline.chainOf(load);
        LocalDate date = step.path().folder().date();
        boolean loads = step.kind() == Step.Kind.LOAD;
        if (present.isEmpty() ? !loads : present.get(0).date().isBefore(date)) {
            return Optional.empty();
        }
        LocalDate start = loads ? date : present.get(0).date();
        if (timeline.read(tx -> lackingSteps(tx, start)).isEmpty() || hasOtherRows(load)) {
            return Optional.empty();
        }
        return Optional.of(Outcome.progressed(Message.of("pipeline.catches-up"))
                .then(tx -> lackingSteps(tx, start).forEach(file -> addSteps(tx, file))));
    }

    private boolean hasOtherRows(FeedLoad load) throws WarehouseException {
        Set<Long> ids = timeline.table()
                .count(RowFilter.having(load.rules().constants()))
                .keySet();
        return !timeline.records().loadsWithIds(ids).stream()
                .filter(entry -> FeedTarget.of(entry.path()).equals(load.key()))
                .map(TableLoads.Entry::loadId)
                .collect(Collectors.toSet())
                .containsAll(ids);
    }

    /** The files from the last full one up to a date on, later ones included, whose version in force has no step. */
    private List<TrackedFile> lackingSteps(LedgerTransaction tx, LocalDate start) {
        FeedLoad load = timeline.destination().load();
        List<TrackedFile> files = tx.files().of(load.feed().key(), load.target()).stream()
                .filter(file -> file.acceptedId() != null)
                .toList();
        LocalDate base = files.stream()
                .map(TrackedFile::path)
                .filter(path ->
                        path.extent() == Extent.ALL && !path.folder().date().isAfter(start))
                .map(path -> path.folder().date())
                .max(Comparator.naturalOrder())
                .orElse(Chain.FIRST_DATE);
        Set<Long> planned = tx.loadSteps().of(timeline.destination().key(), base).stream()
                .filter(LoadStep::isInForce)
                .map(LoadStep::fileId)
                .collect(Collectors.toSet());
        return files.stream()
                .filter(file -> !file.path().folder().date().isBefore(base) && !planned.contains(file.id()))
                .filter(file -> new Holds(tx).approved(file).isPresent())
                .toList();
    }

    /** While a correction is held, the version before it counts. A rejection makes that one's step current. */
    private void addSteps(LedgerTransaction tx, TrackedFile file) {
        long inForce = new Holds(tx).approved(file).orElseThrow().id();
        long accepted = requireNonNull(file.acceptedId());
        if (inForce == accepted) {
            StepSequence.append(tx, file, accepted, newStep(), Step.Approval.NONE);
            return;
        }
        StepSequence.appendRetired(tx, file, inForce, newStep());
        if (tx.loadSteps().of(file.id()).stream().noneMatch(other -> other.current() && other.slot() == step.slot())) {
            StepSequence.append(tx, file, accepted, newStep(), Step.Approval.AWAITED);
        }
    }

    private Step.Plan newStep() {
        Destination destination = timeline.destination();
        return StepPlans.onTable(Step.Kind.LOAD, step.slot(), destination.load().settings(), destination.feeds());
    }
}
