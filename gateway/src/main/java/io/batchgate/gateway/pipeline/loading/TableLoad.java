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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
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
        Outcome own = plan.outcomes.getOrDefault(step.path(), outcome(step, run.entry(step.path())));
        return own.then(tx -> {
            recordHold(tx, step, LoadStep.Hold.GAP, own);
            recordAfterCommit(tx, step, plan, run);
            reviewIfOutdated(tx, plan);
            for (TimelineFile file : plan.governed) {
                Outcome due = plan.outcomes.getOrDefault(file.path(), Outcome.done(null));
                LoadStep seen = file.knownStep();
                if (!seen.state().isOver() || isOutdated(seen.state(), seen.message(), due)) {
                    reopenIf(tx, seen, other -> isOutdated(other.state(), other.message(), due));
                }
            }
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

    /**
     * Holds every file that the plan would have put in, or replaced by a newer full file. One that is past a gap goes on
     * waiting for that.
     */
    private Outcome hold(LoadStep step, LoadPlan plan, Timeline timeline, Message why, LoadStep.Hold hold) {
        Outcome held = Outcome.of(Step.State.HELD, why);
        Map<FilePath, Outcome> outcomes = new HashMap<>(plan.outcomes);
        LocalDate base =
                plan.governed.isEmpty() ? Chain.FIRST_DATE : Chain.baseDate(timeline.chainOf(destination.load()));
        outcomes.replaceAll((path, due) ->
                due.state() == Step.State.SKIPPED && !path.folder().date().isBefore(base) ? held : due);
        plan.writes.stream().filter(each -> each.loadId() == 0).forEach(each -> outcomes.put(each.path(), held));
        Outcome own = step.kind() == Step.Kind.UNLOAD || plan.governed.isEmpty()
                ? held
                : outcomes.getOrDefault(step.path(), outcome(step, timeline.entry(step.path())));
        return own.then(tx -> {
            recordHold(tx, step, own.equals(held) ? hold : LoadStep.Hold.GAP, own);
            reviewIfOutdated(tx, plan);
            for (TimelineFile file : plan.governed) {
                Outcome due = outcomes.get(file.path());
                LoadStep seen = file.knownStep();
                // Nothing has changed, so only a step that tells of the wrong cause, or of a file that is not there,
                // looks again.
                boolean misleads = due != null
                        && due.state() == Step.State.HELD
                        && (seen.state() == Step.State.DONE
                                ? plan.writes.contains(file)
                                        && timeline.entry(file.path()).isEmpty()
                                : seen.state() == Step.State.HELD
                                        && (due.equals(held)
                                                ? seen.heldFor() == LoadStep.Hold.GAP
                                                : !Objects.equals(due.message(), seen.message())));
                if (misleads) {
                    reopenIf(tx, seen, other -> other.state() == seen.state());
                }
            }
        });
    }

    private static void recordHold(LedgerTransaction tx, LoadStep step, LoadStep.Hold hold, Outcome outcome) {
        if (outcome.state() == Step.State.PENDING) {
            tx.loadSteps().awaitJob(step.id());
        } else {
            boolean held = outcome.state() == Step.State.HELD;
            tx.loadSteps().setHold(step, held, held ? hold : LoadStep.Hold.NOTHING);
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
        if (step.kind() == Step.Kind.LOAD || !destination.hasNewRules() || plan.rebuilds.containsKey(load.key())) {
            destination.recordWriter(
                    tx, destination.writer() == null ? step.versionId() : run.newestVersion(), run.highestId());
        }
        if (modeOf(step) == load.rules().mode()) {
            tx.tableWriters().setShown(load.key(), plan.shown);
        }
        for (TimelineFile file : run.replayed()) {
            Step other = tx.steps().get(file.knownStep().id());
            Outcome due = outcome(file.knownStep(), run.entry(file.path()));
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

    private void reviewIfOutdated(LedgerTransaction tx, LoadPlan plan) {
        if (plan.isOutdated.test(tx)) {
            StepSequence.reviewLoad(tx, tx.steps().get(stepId));
        }
    }

    /** Reads another step anew, since an operator may have acted on it meanwhile. */
    private void reopenIf(LedgerTransaction tx, LoadStep seen, Predicate<Step> outdated) {
        Step step = tx.steps().get(seen.id());
        if (step.id() != stepId && step.current() && outdated.test(step)) {
            StepSequence.reviewLoad(tx, step);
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

    /** A load is done only if the table has its file. */
    private static Outcome outcome(LoadStep step, Optional<TableChange.Applied> entry) {
        if (step.kind() == Step.Kind.UNLOAD) {
            return Outcome.done(null);
        }
        return entry.filter(applied -> applied.sha256().equals(step.sha256()) || step.wasDone())
                .map(applied -> applied.missingKeys() == 0
                        ? Outcome.done(applied.rows())
                        : Outcome.done(applied.rows() - applied.missingKeys())
                                .saying(Message.of("pipeline.keys-missing", applied.missingKeys(), applied.rows())))
                .orElse(Outcome.of(Step.State.SKIPPED, Message.of("pipeline.version-replaced")));
    }
}
