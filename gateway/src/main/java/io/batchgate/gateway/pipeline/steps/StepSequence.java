package io.batchgate.gateway.pipeline.steps;

import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Which of a file's steps is next. It works inside a transaction. */
public final class StepSequence {
    private StepSequence() {}

    /**
     * Gives a version its steps, in the place of whatever the file had left to do.
     *
     * @param takenAtOnce may start the first step, which then needs no worker to be woken
     */
    public static void begin(
            LedgerTransaction tx,
            TrackedFile file,
            long versionId,
            List<Step.Plan> plans,
            Step.Approval approval,
            Predicate<Step> takenAtOnce) {
        tx.steps().retireAll(file.id());
        for (int index = 0; index < plans.size(); index++) {
            // The others wait behind the first anyway. But another file's step may load this one, unless its load is
            // marked.
            boolean marked = index == 0 || plans.get(index).kind() == Step.Kind.LOAD;

            tx.steps()
                    .add(
                            file,
                            versionId,
                            plans.get(index),
                            !marked && approval == Step.Approval.AWAITED ? Step.Approval.NONE : approval);
        }
        advance(tx, file.id(), takenAtOnce);
    }

    /** Has a step that had stopped try again. */
    public static void reopen(LedgerTransaction tx, Step step) {
        tx.steps().end(step.id(), Step.State.PENDING, null, null);
        advance(tx, step.fileId(), next -> false);
    }

    /** Has a load compare its table with the ledger again. One that is done does not repeat a rerun. */
    public static void reviewLoad(LedgerTransaction tx, Step load) {
        if (load.state() == Step.State.DONE && load.approval() == Step.Approval.RERUN) {
            tx.steps().setApproval(load.id(), Step.Approval.NONE);
        }
        reopen(tx, load);
    }

    /** Gives a file back the steps of an earlier version, as they stood. No finished command or delivery runs again. */
    public static void reinstate(LedgerTransaction tx, long fileId, long versionId) {
        tx.steps().retireAll(fileId);
        Map<Map.Entry<Step.Kind, Integer>, Step> latest = new HashMap<>();
        tx.steps().of(fileId).stream()
                .filter(step -> step.versionId() == versionId)
                .forEach(step -> latest.put(Map.entry(step.kind(), step.slot()), step));
        latest.values().forEach(step -> tx.steps().reinstate(step.id()));
        latest.values().stream()
                .filter(step -> step.kind() == Step.Kind.LOAD && step.state() != Step.State.RUNNING)
                .sorted(Comparator.comparing(Step::id))
                .forEach(load -> reviewLoad(tx, load));
        advance(tx, fileId, next -> false);
    }

    /** Gives a file's accepted version one more step, after those that it has. */
    public static void append(
            LedgerTransaction tx, TrackedFile file, long versionId, Step.Plan plan, Step.Approval approval) {
        tx.steps().add(file, versionId, plan, approval);
        advance(tx, file.id(), next -> false);
    }

    /** Gives an earlier version one more step, which runs only if that version is reinstated. */
    public static void appendRetired(LedgerTransaction tx, TrackedFile file, long versionId, Step.Plan plan) {
        tx.steps().add(file, versionId, plan, Step.Approval.NONE);
        List<Step> steps = tx.steps().of(file.id());
        tx.steps().retire(steps.get(steps.size() - 1).id());
        advance(tx, file.id(), next -> false);
    }

    /** Skips what is left of earlier steps, makes the next one due, and tells the jobs once there is none. */
    public static void advance(LedgerTransaction tx, long fileId, Predicate<Step> takenAtOnce) {
        boolean blocked = false;
        for (Step step : tx.steps().of(fileId)) {
            if (step.state().isOver()) {
                continue;
            }
            if (!step.current() && step.state() != Step.State.RUNNING) {
                tx.steps().supersede(step.id(), Message.of("pipeline.step-replaced"));
                continue;
            }
            if (step.state() == Step.State.PENDING && step.approval() == Step.Approval.AWAITED) {
                tx.steps().end(step.id(), Step.State.HELD, Message.of("pipeline.correction-held"), null);
            } else if (!blocked && step.state() == Step.State.PENDING && !takenAtOnce.test(step)) {
                tx.steps().makeDue(step);
            }
            blocked = true;
        }
        if (!blocked) {
            FilePath path = tx.files().get(fileId).path();
            tx.jobRuns().changed(Subject.of(path.feed()), path.folder().date());
        }
    }
}
