package io.batchgate.gateway.pipeline.loading;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.batchgate.gateway.config.FeedLoad;
import io.batchgate.gateway.config.LoadMode;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.LoadStep;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.TableLoads;
import io.batchgate.gateway.ledger.TableWriters;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.pipeline.steps.Outcome;
import io.batchgate.gateway.pipeline.steps.StepSequence;
import io.batchgate.loader.spi.TableChange;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One step's transaction on a table: its mode's strategy plans, the plan is reviewed, and it is then carried out or held.
 * Afterwards the steps whose state that has changed are reopened.
 */
record TableLoad(long stepId, TrackedFile file, Destination destination, LocalDate horizon) {
    private static final int MOST_RISKS_NAMED = 5;

    Outcome perform() throws WarehouseException, IOException {
        return destination.appendsFreely()
                        && modeOf(ownStep()) == destination.load().rules().mode()
                ? destination
                        .loader()
                        .changePath(
                                destination.table(),
                                file.path().toString(),
                                table -> destination.ledger().read(destination::isStillUnamended)
                                        ? change(table)
                                        : Outcome.progressed(Message.of("pipeline.table-newly-shared")))
                : destination.loader().change(destination.table(), this::change);
    }

    private Outcome change(TableChange table) throws WarehouseException, IOException {
        LoadStep step = ownStep();
        LoadMode mode = modeOf(step);
        Long accepted =
                destination.ledger().read(tx -> tx.files().get(file.id())).acceptedId();
        if (!mode.ownsTable() && !Objects.equals(accepted, step.kind() == Step.Kind.LOAD ? step.versionId() : null)) {
            return Outcome.of(Step.State.SKIPPED, Message.of("pipeline.version-replaced"));
        }
        Timeline timeline = new Timeline(destination, table);
        LoadPlan plan = LoadStrategy.of(mode).plan(step, timeline, horizon);
        List<TimelineFile> amendments = plan.firstDate().map(timeline::amendmentsFrom).orElse(List.of()).stream()
                .filter(each -> !each.path().equals(step.path()))
                .toList();
        List<LoadPlan.Operation> operations = plan.operations(amendments);
        PlanReview review = new PlanReview(step, plan, timeline);
        Optional<Message> obstacle = review.obstacle();
        if (obstacle.isPresent()) {
            return hold(step, plan, timeline, obstacle.get(), LoadStep.Hold.NOTHING);
        }
        List<Message> risks = review.risks(operations, amendments);
        if (!risks.isEmpty() && !step.isReleasedFor(LoadStep.Hold.LOSS)) {
            List<Message> first =
                    risks.stream().distinct().limit(MOST_RISKS_NAMED).toList();
            Message named = risks.size() > MOST_RISKS_NAMED
                    ? Message.of("ledger.and-more", Message.clauses(first), risks.size() - first.size())
                    : Message.clauses(first);
            return hold(step, plan, timeline, Message.of("pipeline.held-for-loss", named), LoadStep.Hold.LOSS);
        }
        PlanRun run = new PlanRun(step, plan, timeline);
        run.perform(review.cleared(), operations);
        recordBeforeCommit(step, plan, run, timeline);
        Outcome own = outcome(step.path(), plan, run);
        return own.then(tx -> {
            recordHold(tx, step, own.state() == Step.State.HELD ? LoadStep.Hold.GAP : LoadStep.Hold.NOTHING, own);
            recordAfterCommit(tx, step, plan, run);
            reopenOutdated(tx, plan, path -> outcome(path, plan, run));
        });
    }

    private LoadStep ownStep() {
        return destination.ledger().read(tx -> tx.loadSteps().of(file.id())).stream()
                .filter(step -> step.id() == stepId)
                .findFirst()
                .orElseThrow();
    }

    /** A file is taken out in the way in which it went in, whatever its feed says by now. */
    private LoadMode modeOf(LoadStep step) {
        LoadMode present = destination.load().rules().mode();
        TableLoads.Entry last = step.kind() == Step.Kind.LOAD
                ? null
                : Iterables.getLast(
                        destination.ledger().read(tx -> tx.tableLoads().of(file.id())), null);
        LoadMode earlier = last == null ? present : last.rules().mode();
        return !earlier.ownsTable() ? earlier : present.ownsTable() ? present : LoadMode.APPEND;
    }

    /** Holds every file that the plan would have put in. One that is past a gap goes on waiting for that. */
    private Outcome hold(LoadStep step, LoadPlan plan, Timeline timeline, Message why, LoadStep.Hold hold) {
        Outcome held = Outcome.of(Step.State.HELD, why);
        Set<FilePath> waiting = plan.writes.stream()
                .filter(each -> each.loadId() == 0
                        && each.isStored()
                        && (!each.knownStep().state().isOver()
                                || timeline.entry(each.path()).isEmpty()))
                .map(TimelineFile::path)
                .collect(Collectors.toSet());
        Function<FilePath, Outcome> outcomes =
                path -> plan.outcomes.getOrDefault(path, waiting.contains(path) ? held : outcome(timeline.entry(path)));
        boolean follows = step.kind() == Step.Kind.LOAD
                && !plan.governed.isEmpty()
                && !plan.writes.stream().anyMatch(each -> each.path().equals(step.path()) && each.loadId() == 0);
        Outcome own = follows ? outcomes.apply(step.path()) : held;
        return own.then(tx -> {
            recordHold(
                    tx,
                    step,
                    own.equals(held)
                            ? hold
                            : own.state() == Step.State.HELD ? LoadStep.Hold.GAP : LoadStep.Hold.NOTHING,
                    own);
            reopenOutdated(tx, plan, outcomes);
        });
    }

    private static void recordHold(LedgerTransaction tx, LoadStep step, LoadStep.Hold hold, Outcome outcome) {
        if (outcome.state() == Step.State.PENDING) {
            tx.loadSteps().awaitJob(step.id());
        } else {
            tx.loadSteps().setHold(step, outcome.state() == Step.State.HELD, hold);
        }
    }

    /** A try after a crash finds the work done, and could no longer tell what it was. Too much here does no harm. */
    private void recordBeforeCommit(LoadStep step, LoadPlan plan, PlanRun run, Timeline timeline) {
        if (!run.hasWritten()) {
            return;
        }
        List<TimelineFile> revised = revised(step, plan, timeline);
        destination.ledger().change(tx -> {
            run.record(tx);
            TableWriters.Writer writer = destination.writer();
            if (writer == null) {
                destination.recordWriter(tx, Math.max(run.newestVersion(), step.versionId()), run.highestId());
            }
            if (plan.shown != null
                    && (writer == null || writer.shown() == null || plan.shown.isAfter(writer.shown()))) {
                tx.tableWriters().setShown(destination.load().key(), plan.shown);
            }
            revised.forEach(newest -> tx.files()
                    .expectRevision(
                            tx.files().track(newest.path(), newest.feed()).id()));
        });
    }

    /**
     * Each feed's newest file that stays the same while what lies under it changes. Its date's jobs are then stale. A change
     * of the newest date itself reaches its jobs as a new version.
     */
    private List<TimelineFile> revised(LoadStep step, LoadPlan plan, Timeline timeline) {
        List<TimelineFile> revised = new ArrayList<>();
        for (FeedLoad owner : timeline.owners()) {
            LoadPlan.Rebuild rebuild = plan.rebuilds.get(owner.key());
            boolean own = owner.key().equals(destination.load().key());
            boolean changed = own
                    ? rebuild != null && !contents(rebuild.before()).equals(contents(rebuild.after()))
                    : rebuild != null
                            || (plan.amendment != null && plan.amendment.rules().overlaps(owner.rules()));
            List<TimelineFile> before =
                    !changed ? List.of() : rebuild == null ? timeline.chainOf(owner) : rebuild.before();
            TimelineFile newest = Iterables.getLast(before, null);
            LocalDate date = step.path().folder().date();
            if (newest != null
                    && (rebuild == null || newest.equals(Iterables.getLast(rebuild.after(), null)))
                    && (own
                            ? !date.equals(newest.date())
                            : date.isBefore(newest.date())
                                    && !Chain.baseDate(before).isAfter(date))) {
                revised.add(newest);
            }
        }
        return revised;
    }

    private static List<String> contents(List<TimelineFile> files) {
        return Lists.transform(files, TimelineFile::sha256);
    }

    private void recordAfterCommit(LedgerTransaction tx, LoadStep step, LoadPlan plan, PlanRun run) {
        FeedLoad load = destination.load();
        if (step.kind() == Step.Kind.LOAD || !plan.rebuilds.isEmpty()) {
            destination.recordWriter(
                    tx, destination.writer() == null ? step.versionId() : run.newestVersion(), run.highestId());
        }
        if (modeOf(step) == load.rules().mode()) {
            tx.tableWriters().setShown(load.key(), plan.shown);
        }
        for (TimelineFile file : run.replayed()) {
            Step other = tx.steps().get(file.knownStep().id());
            Outcome due = outcome(run.entry(file.path()));
            if (other.current() && other.state().isOver()) {
                tx.steps().end(other.id(), Step.State.DONE, due.message(), due.rows());
            }
        }
        for (FeedLoad other : destination.sharingTable()) {
            Subject feed = Subject.of(other.feed().key());
            if (other.rules().mode().ownsTable()) {
                tx.files()
                        .revise(other.feed().key(), other.target())
                        .forEach(newest -> tx.jobRuns()
                                .changed(feed, newest.path().folder().date()));
            }
            // What held these may be gone with the rows, or may have been accepted just now.
            if (!plan.rebuilds.isEmpty()
                    || (other.key().equals(load.key()) && step.isReleasedFor(LoadStep.Hold.LOSS))) {
                tx.steps().heldLoads(feed).stream()
                        .filter(held -> held.id() != stepId
                                && (held.kind() == Step.Kind.UNLOAD
                                        || !other.rules().mode().ownsTable()))
                        .forEach(held -> StepSequence.reopen(tx, held));
            }
        }
    }

    private void reopenOutdated(LedgerTransaction tx, LoadPlan plan, Function<FilePath, Outcome> outcomes) {
        if (plan.isOutdated.test(tx)) {
            StepSequence.reviewLoad(tx, tx.steps().get(stepId));
        }
        for (TimelineFile file : plan.governed) {
            Outcome due = outcomes.apply(file.path());
            LoadStep seen = file.knownStep();
            if (seen.id() != stepId
                    && seen.current()
                    && (!seen.state().isOver() || isOutdated(seen.state(), seen.message(), due))) {
                Step step = tx.steps().get(seen.id());
                if (step.current() && isOutdated(step.state(), step.message(), due)) {
                    StepSequence.reviewLoad(tx, step);
                }
            }
        }
    }

    private static boolean isOutdated(Step.State state, @Nullable Message message, Outcome due) {
        return switch (state) {
            case HELD -> due.state() != Step.State.HELD || !Objects.equals(due.message(), message);
            case DONE -> due.state() == Step.State.HELD;
            case SKIPPED, FAILED -> due.state() != state;
            default -> false;
        };
    }

    private static Outcome outcome(FilePath path, LoadPlan plan, PlanRun run) {
        return plan.outcomes.getOrDefault(path, outcome(run.entry(path)));
    }

    private static Outcome outcome(Optional<TableChange.Applied> entry) {
        return entry.map(applied -> applied.missingKeys() == 0
                        ? Outcome.done(applied.rows())
                        : Outcome.done(applied.rows() - applied.missingKeys())
                                .saying(Message.of("pipeline.keys-missing", applied.missingKeys(), applied.rows())))
                .orElse(Outcome.done(null));
    }
}
