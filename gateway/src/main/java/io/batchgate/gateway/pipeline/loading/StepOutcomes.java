package io.batchgate.gateway.pipeline.loading;

import io.batchgate.gateway.config.FeedLoad;
import io.batchgate.gateway.config.FeedTarget;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.LoadStep;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.pipeline.steps.Outcome;
import io.batchgate.gateway.pipeline.steps.StepSequence;
import io.batchgate.loader.spi.TableChange;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** How a step ends once its plan has been carried out or held, and which other steps that makes look at the table again. */
record StepOutcomes(LoadStep step, LoadPlan plan, Timeline timeline) {
    Outcome after(PlanRun run) {
        Outcome own = plan.outcomes.getOrDefault(step.path(), outcome(step, run.entry(step.path())));
        return own.then(tx -> {
            end(tx, own, LoadStep.Hold.GAP);
            for (TimelineFile file : plan.governed) {
                Outcome due = plan.outcomes.getOrDefault(file.path(), Outcome.done(null));
                LoadStep seen = file.knownStep();
                if (!seen.state().isOver() || isOutdated(seen.state(), seen.message(), due)) {
                    reopenIf(tx, seen, other -> isOutdated(other.state(), other.message(), due));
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
        });
    }

    /**
     * Holds every file that the plan would have put in, or replaced by a newer full file. One that is past a gap goes on
     * waiting for that.
     */
    Outcome held(Message why, LoadStep.Hold hold) {
        Outcome held = Outcome.of(Step.State.HELD, why);
        Map<FilePath, Outcome> outcomes = new HashMap<>(plan.outcomes);
        LocalDate base = Chain.baseDate(timeline.chainOf(timeline.destination().load()));
        outcomes.replaceAll((path, due) ->
                due.state() == Step.State.SKIPPED && !path.folder().date().isBefore(base) ? held : due);
        plan.writes.stream().filter(file -> file.loadId() == 0).forEach(file -> outcomes.put(file.path(), held));
        Outcome own = step.kind() == Step.Kind.UNLOAD || plan.governed.isEmpty()
                ? held
                : outcomes.getOrDefault(step.path(), outcome(step, timeline.entry(step.path())));
        return own.then(tx -> {
            end(tx, own, own.equals(held) ? hold : LoadStep.Hold.GAP);
            for (TimelineFile file : plan.governed) {
                Outcome due = outcomes.get(file.path());
                if (due != null && due.state() == Step.State.HELD && misleads(file, due, due.equals(held))) {
                    reopenIf(
                            tx,
                            file.knownStep(),
                            other -> other.state() == file.knownStep().state());
                }
            }
        });
    }

    /** A hold has changed nothing. So only a step that names the wrong cause, or a file that is not there, looks again. */
    private boolean misleads(TimelineFile file, Outcome due, boolean heldByThisPlan) {
        LoadStep other = file.knownStep();
        return switch (other.state()) {
            case DONE ->
                plan.writes.contains(file) && timeline.entry(file.path()).isEmpty();
            case HELD ->
                heldByThisPlan ? other.heldFor() == LoadStep.Hold.GAP : !Objects.equals(due.message(), other.message());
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
                || (load.key().equals(FeedTarget.of(step.path())) && step.isReleasedFor(LoadStep.Hold.LOSS))) {
            for (Step held : tx.steps().heldLoads(Subject.of(load.feed().key()))) {
                if (held.id() != step.id()
                        && (held.kind() == Step.Kind.UNLOAD
                                || !load.rules().mode().ownsTable())) {
                    StepSequence.reopen(tx, held);
                }
            }
        }
    }

    /** Reads another step anew, since an operator may have acted on it meanwhile. */
    private void reopenIf(LedgerTransaction tx, LoadStep seen, Predicate<Step> outdated) {
        Step other = tx.steps().get(seen.id());
        if (other.id() != step.id() && other.current() && outdated.test(other)) {
            StepSequence.reviewLoad(tx, other);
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
