package io.batchgate.gateway.pipeline.deriving;

import io.batchgate.gateway.config.Catalog;
import io.batchgate.gateway.config.Target;
import io.batchgate.gateway.ledger.Derivations;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.ledger.status.Holds;
import io.batchgate.gateway.pipeline.steps.StepSequence;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Corrections of a {@code changes-only} target that wait for a release. It works inside a transaction. */
public record HeldChanges(LedgerTransaction tx, Catalog catalog) {
    /** A correction of changes is only right together with the next date's, so one release counts for both. */
    public void releaseNext(TrackedFile file) {
        Optional<Target> target = catalog.feeds().targetOf(file.path()).filter(Target::getsChanges);
        if (target.isEmpty()) {
            return;
        }
        ChangeSequence sequence = new ChangeSequence(
                tx,
                catalog.feeds(),
                catalog.feeds().of(file.path()).orElseThrow(),
                file.path().folder().target());
        sequence.after(target.get().originalOf(file.path()))
                .flatMap(next -> sequence.changesOf(next.path()))
                .ifPresent(next -> {
                    Holds holds = new Holds(tx);
                    Derivations.Entry entry = tx.derivations().of(next.id()).orElseThrow();
                    boolean hasOwnCorrection = holds.approved(next)
                            .filter(approved -> Objects.equals(
                                    approved.originId(), entry.inputs().originId()))
                            .isEmpty();
                    if (entry.approval() == Step.Approval.AWAITED && !hasOwnCorrection) {
                        tx.derivations().setApproval(next.id(), Step.Approval.NONE);
                        List<Step> awaiting = tx.steps().of(next.id()).stream()
                                .filter(step -> step.current() && step.approval() == Step.Approval.AWAITED)
                                .toList();
                        awaiting.forEach(step -> tx.steps().setApproval(step.id(), Step.Approval.NONE));
                        awaiting.forEach(step -> StepSequence.reopen(tx, step));
                        releaseNext(next);
                    }
                });
    }
}
