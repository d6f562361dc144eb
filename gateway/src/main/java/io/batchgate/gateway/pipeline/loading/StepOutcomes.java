package io.batchgate.gateway.pipeline.loading;

import io.batchgate.gateway.config.FeedLoad;
import io.batchgate.gateway.config.FeedTarget;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.LoadStep;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.TableWriters;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.pipeline.steps.Outcome;
import io.batchgate.gateway.pipeline.steps.StepSequence;
import io.batchgate.loader.spi.TableChange;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a step ends once its plan has been carried out or held, and what that means for the table's other steps. */
record StepOutcomes(LoadStep step, LoadPlan plan, Timeline timeline) {
    Outcome after(PlanRun run) {
        Outcome own = plan.outcomes.getOrDefault(step.path(), outcome(step, run.entry(step.path())));
        return own.then(tx -> {
            end(tx, own, LoadStep.Hold.GAP);
            for (TimelineFile file : plan.governed) {
                Outcome due = plan.outcomes.getOrDefault(file.path(), Outcome.done(null));
                LoadStep seen = file.knownStep();
                if (due.state() == Step.State.HELD) {
                    markHeld(tx, seen, due, LoadStep.Hold.GAP);
                } else if (seen.state() != Step.State.DONE && seen.state() != due.state()) {
                    reopen(tx, seen);
                }
            }
            for (TimelineFile file : run.replayed()) {
                Step other = tx.steps().get(file.knownStep().id());
                Outcome due = outcome(file.knownStep(), run.entry(file.path()));
                if (other.current() && other.state().isOver()) {
                    tx.steps().end(other.id(), Step.State.DONE, due.message(), due.rows());
                }
            }
            timeline.destination().sharingTable().forEach(load -> reopenHeld(tx, load));
            if (run.hasWritten() && plan.amendment != null) {
                retryLaterAppends(tx);
            }
        });
    }

    /**
     * Holds every file that is not in the table, and that the plan would have put in or passed over. One past a gap goes on
     * waiting for that.
     */
    Outcome held(Message why, LoadStep.Hold hold) {
        Outcome held = Outcome.of(Step.State.HELD, why);
        Map<FilePath, Outcome> outcomes = new HashMap<>(plan.outcomes);
        LocalDate base = Chain.baseDate(timeline.chainOf(timeline.destination().load()));
        plan.governed.stream()
                .filter(file -> timeline.entry(file.path())
                        .filter(entry -> entry.sha256().equals(file.sha256()))
                        .isPresent())
                .forEach(file -> outcomes.computeIfPresent(
                        file.path(), (path, due) -> due.state() == Step.State.SKIPPED ? null : due));
        outcomes.replaceAll((path, due) ->
                due.state() == Step.State.SKIPPED && !path.folder().date().isBefore(base) ? held : due);
        plan.writes.stream().filter(file -> file.loadId() == 0).forEach(file -> outcomes.put(file.path(), held));
        LocalDate newest =
                timeline
                        .listed(path -> FeedTarget.of(path)
                                .equals(timeline.destination().load().key()))
                        .stream()
                        .filter(file -> file.mode().showsOneDate())
                        .map(TimelineFile::date)
                        .max(Comparator.naturalOrder())
                        .orElse(null);
        Outcome own = step.kind() == Step.Kind.UNLOAD || plan.governed.isEmpty()
                ? held
                : outcomes.getOrDefault(step.path(), outcome(step, timeline.entry(step.path())));
        return own.then(tx -> {
            end(tx, own, own.equals(held) ? hold : LoadStep.Hold.GAP);
            noteShown(tx, newest);
            for (TimelineFile file : plan.governed) {
                Outcome due = outcomes.get(file.path());
                if (due != null && due.state() == Step.State.HELD && misleads(file, due.equals(held))) {
                    markHeld(tx, file.knownStep(), due, due.equals(held) ? hold : LoadStep.Hold.GAP);
                }
            }
        });
    }

    /** A restored ledger may not know how far the table has got. A step that ends as done must not let a job read that table. */
    private void noteShown(LedgerTransaction tx, @Nullable LocalDate newest) {
        Destination destination = timeline.destination();
        TableWriters.Writer writer = destination.writer();
        if (newest == null || (writer != null && writer.shown() != null && !newest.isAfter(writer.shown()))) {
            return;
        }
        if (writer == null) {
            destination.recordWriter(tx, step.versionId(), 0);
        }
        tx.tableWriters().setShown(destination.key(), newest);
    }

    /** A hold has changed nothing. So only a step that may name the wrong cause, or a file that is not there, is corrected. */
    private boolean misleads(TimelineFile file, boolean heldByThisPlan) {
        return switch (file.knownStep().state()) {
            // A table that has moved lists no file, although it has their rows.
            case DONE ->
                plan.writes.contains(file)
                        && timeline.entry(file.path()).isEmpty()
                        && !timeline.hasMoved(timeline.destination().load());
            case HELD -> !heldByThisPlan || file.knownStep().heldFor() == LoadStep.Hold.GAP;
            default -> false;
        };
    }

    /** Takes {@code hold} as what the step is held for, if it is. */
    private void end(LedgerTransaction tx, Outcome own, LoadStep.Hold hold) {
        boolean held = own.state() == Step.State.HELD;
        if (own.state() == Step.State.PENDING) {
            tx.loadSteps().awaitJob(step.id());
        } else {
            tx.loadSteps().setHold(step, held, held ? hold : LoadStep.Hold.NOTHING);
        }
        if (plan.isOutdated.test(tx)) {
            StepSequence.reviewLoad(tx, tx.steps().get(step.id()));
        }
    }

    /** What held a feed's steps may be gone with the rows, or may have been accepted just now. A chain governs its own loads. */
    private void reopenHeld(LedgerTransaction tx, FeedLoad load) {
        if (!plan.rebuilds.isEmpty()
                || plan.rewind != null
                || (load.key().equals(FeedTarget.of(step.path())) && step.isReleasedFor(LoadStep.Hold.LOSS))) {
            for (Step held : tx.steps().heldLoads(Subject.of(load.feed().key()))) {
                if (held.id() != step.id()
                        && held.slot() == timeline.records().keyOf(load.key()).slot()
                        && (held.kind() == Step.Kind.UNLOAD
                                || !load.rules().mode().ownsTable())) {
                    StepSequence.reopen(tx, held);
                }
            }
        }
    }

    /** One may have failed on a unique key that this update or delete has now freed. */
    private void retryLaterAppends(LedgerTransaction tx) {
        timeline.destination().sharingTable().stream()
                .filter(load -> !load.rules().mode().isOrdered())
                .flatMap(
                        load -> tx
                                .steps()
                                .failedLoads(
                                        Subject.of(load.feed().key()),
                                        step.path().folder().date().plusDays(1))
                                .stream())
                .forEach(failed -> StepSequence.reopen(tx, failed));
    }

    /** Holds another step without running it. Two steps that plan for different dates could reopen each other for ever. */
    private void markHeld(LedgerTransaction tx, LoadStep seen, Outcome due, LoadStep.Hold hold) {
        if (seen.state() == Step.State.HELD && Objects.equals(seen.message(), due.message())) {
            return;
        }
        stopped(tx, seen).ifPresent(other -> {
            tx.steps().end(other.id(), Step.State.HELD, due.message(), null);
            tx.loadSteps().setHold(seen, true, hold);
            tx.history()
                    .add(
                            tx.files().get(other.fileId()),
                            tx.steps().get(other.id()).report(due.message()).describe());
        });
    }

    private void reopen(LedgerTransaction tx, LoadStep seen) {
        stopped(tx, seen).ifPresent(other -> StepSequence.reviewLoad(tx, other));
    }

    /** Reads another step anew, since an operator may have acted on it. One that is on its way looks for itself. */
    private Optional<Step> stopped(LedgerTransaction tx, LoadStep seen) {
        return Optional.of(tx.steps().get(seen.id()))
                .filter(other -> other.id() != step.id()
                        && other.current()
                        && (other.state().isOver()
                                || other.state() == Step.State.HELD
                                || other.state() == Step.State.FAILED));
    }

    /** A load is done only if the table has its file, or a correction that a restored ledger does not know. */
    private static Outcome outcome(LoadStep step, Optional<TableChange.Applied> entry) {
        if (step.kind() == Step.Kind.UNLOAD) {
            return Outcome.done(null);
        }
        TableChange.Applied applied = entry.filter(file -> file.sha256().equals(step.sha256()) || step.wasDone())
                .orElse(null);
        if (applied == null) {
            return Outcome.of(Step.State.SKIPPED, Message.of("pipeline.version-replaced"));
        }
        Outcome done = Outcome.done(applied.rows() - applied.missingKeys());
        return applied.missingKeys() == 0
                ? done
                : done.saying(Message.of("pipeline.keys-missing", applied.missingKeys(), applied.rows()));
    }
}
