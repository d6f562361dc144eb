package io.batchgate.gateway.pipeline.loading;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.FeedLoad;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.LoadStep;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.ledger.status.Holds;
import io.batchgate.gateway.pipeline.steps.Outcome;
import io.batchgate.gateway.pipeline.steps.StepPlans;
import io.batchgate.gateway.pipeline.steps.StepSequence;
import io.batchgate.loader.spi.HistoryChange;
import io.batchgate.loader.spi.RowFilter;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import io.batchgate.naming.Extent;
import io.batchgate.naming.FilePath;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The search for files that a table needs, but that were accepted while the settings lacked its load. Plans know only files
 * with a step, so these get one first. A table that had rows before the load's first file is continued from those.
 */
final class CatchUp {
    private final LoadStep step;
    private final Timeline timeline;
    private final Destination destination;
    private final FeedLoad load;
    private final List<TrackedFile> accepted;
    private final List<LoadStep> steps;

    /** The files to give a step. */
    private final List<TrackedFile> lacking = new ArrayList<>();

    /** Those that a history has to do without, since retention has removed them. */
    private final List<TrackedFile> removed = new ArrayList<>();

    /** Takes a step of a {@code replace}, {@code upsert} or {@code history} load. */
    CatchUp(LoadStep step, Timeline timeline) throws WarehouseException {
        this.step = step;
        this.timeline = timeline;
        this.destination = timeline.destination();
        this.load = destination.load();
        this.accepted = timeline.read(tx -> tx.files().of(load.feed().key(), load.target())).stream()
                .filter(file -> file.acceptedId() != null)
                .toList();
        this.steps = timeline.read(this::loadSteps);
        Set<Long> planned = plannedVersions(steps);
        List<TrackedFile> doubtful = accepted.stream()
                .filter(file -> !planned.contains(file.acceptedId()))
                .toList();
        LocalDate first = doubtful.isEmpty() ? Chain.FIRST_DATE : firstDate();
        for (TrackedFile file : doubtful) {
            if (!dateOf(file.path()).isBefore(first)) {
                timeline.read(tx -> unplanned(tx, file, planned))
                        .ifPresent(version -> (version.removed()
                                                && load.rules().mode().keepsHistory()
                                        ? removed
                                        : lacking)
                                .add(file));
            }
        }
    }

    /** Empty if the step can go on. */
    Optional<Outcome> outcome() {
        if (lacking.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(Outcome.progressed(Message.of("pipeline.catches-up")).then(tx -> {
            Set<Long> planned = plannedVersions(loadSteps(tx));
            for (TrackedFile seen : lacking) {
                TrackedFile file = tx.files().get(seen.id());
                if (file.acceptedId() != null) {
                    unplanned(tx, file, planned).ifPresent(version -> addSteps(tx, file, version.id()));
                }
            }
        }));
    }

    /** Names a removed file, if a plan is the first to put another one beside it. A person accepts that once. */
    Optional<Message> risk(LoadPlan plan) {
        NavigableSet<LocalDate> loaded = dates(LoadStep::wasDone);
        NavigableSet<LocalDate> written =
                plan.writes.stream().map(TimelineFile::date).collect(Collectors.toCollection(TreeSet::new));
        boolean startsAnew = loaded.isEmpty()
                || written.lower(loaded.first()) != null
                || (plan.rewind != null
                        && !loaded.first().isBefore(plan.rewind.first())
                        && !isStillAccepted(loaded.first()));
        return removed.stream()
                .map(TrackedFile::path)
                .filter(path -> written.ceiling(dateOf(path)) != null)
                .filter(path ->
                        loaded.higher(dateOf(path)) == null || (startsAnew && loaded.lower(dateOf(path)) == null))
                .min(Comparator.comparing(CatchUp::dateOf))
                .map(path -> Message.of("pipeline.catch-up-lacks-file", path.fileName()));
    }

    /** While a correction is held, the version before it counts. A rejection makes that one's step current. */
    private void addSteps(LedgerTransaction tx, TrackedFile file, long inForce) {
        long latest = requireNonNull(file.acceptedId());
        if (inForce == latest) {
            StepSequence.append(tx, file, latest, newStep(), Step.Approval.NONE);
            return;
        }
        StepSequence.appendRetired(tx, file, inForce, newStep());
        if (tx.loadSteps().of(file.id()).stream().noneMatch(other -> other.current() && other.slot() == step.slot())) {
            StepSequence.append(tx, file, latest, newStep(), Step.Approval.AWAITED);
        }
    }

    private Step.Plan newStep() {
        return StepPlans.onTable(Step.Kind.LOAD, step.slot(), load.settings(), destination.feeds());
    }

    private boolean isStillAccepted(LocalDate date) {
        return accepted.stream().anyMatch(file -> dateOf(file.path()).equals(date));
    }

    /** The date from which the table needs every file. */
    private LocalDate firstDate() throws WarehouseException {
        LocalDate own = dateOf(step.path());
        Set<Long> acceptedIds = accepted.stream().map(TrackedFile::id).collect(Collectors.toSet());
        NavigableSet<LocalDate> planned =
                dates(each -> each.isInForce() || (each.wasDone() && acceptedIds.contains(each.fileId())));
        NavigableSet<LocalDate> loaded = dates(LoadStep::wasDone);
        if (!load.rules().mode().keepsHistory()) {
            Predicate<LoadStep> loadedFull =
                    each -> each.wasDone() && each.path().extent() == Extent.ALL;
            LocalDate base = lastFull(Stream.concat(Stream.of(own), dates(loadedFull.and(LoadStep::isInForce)).stream())
                    .max(Comparator.naturalOrder())
                    .orElseThrow());
            boolean continued = steps.stream().noneMatch(loadedFull)
                    && !timeline.table()
                            .count(RowFilter.having(load.rules().constants()))
                            .isEmpty();
            LocalDate start = continued ? firstOf(planned) : base;
            return start.isAfter(base) ? start : base;
        }
        if (planned.isEmpty()) {
            return LocalDate.MAX;
        }
        HistoryChange periods = timeline.periods(load.rules());
        // Steps for a file that is held, and may be refused, would stay and hold the table.
        boolean isHeld = planned.first().isBefore(firstOf(loaded))
                && !step.isReleasedFor(LoadStep.Hold.LOSS)
                && periods.countUnknown(planned.first(), loaded) > 0;
        if (isHeld) {
            return firstOf(loaded);
        }
        boolean continued = periods.beginsBefore(firstOf(dates(each -> each.isInForce() || each.wasDone())));
        return continued ? planned.first() : lastFull(planned.first());
    }

    private LocalDate lastFull(LocalDate upTo) {
        return accepted.stream()
                .map(TrackedFile::path)
                .filter(path -> path.extent() == Extent.ALL && !dateOf(path).isAfter(upTo))
                .map(CatchUp::dateOf)
                .max(Comparator.naturalOrder())
                .orElse(Chain.FIRST_DATE);
    }

    private NavigableSet<LocalDate> dates(Predicate<LoadStep> wanted) {
        return steps.stream()
                .filter(wanted)
                .map(each -> dateOf(each.path()))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private List<LoadStep> loadSteps(LedgerTransaction tx) {
        return tx.loadSteps().of(destination.key(), Chain.FIRST_DATE).stream()
                .filter(each -> each.kind() == Step.Kind.LOAD)
                .toList();
    }

    private static Set<Long> plannedVersions(List<LoadStep> steps) {
        return steps.stream()
                .filter(LoadStep::isInForce)
                .map(LoadStep::versionId)
                .collect(Collectors.toSet());
    }

    /** A file's version in force, if that has no step. */
    private static Optional<Version> unplanned(LedgerTransaction tx, TrackedFile file, Set<Long> planned) {
        return new Holds(tx).approved(file).filter(version -> !planned.contains(version.id()));
    }

    private static LocalDate firstOf(NavigableSet<LocalDate> dates) {
        return dates.isEmpty() ? LocalDate.MAX : dates.first();
    }

    private static LocalDate dateOf(FilePath path) {
        return path.folder().date();
    }
}
