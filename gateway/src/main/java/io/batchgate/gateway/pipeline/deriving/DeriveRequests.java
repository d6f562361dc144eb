package io.batchgate.gateway.pipeline.deriving;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.Catalog;
import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.ledger.Derivations;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.ledger.model.VersionState;
import io.batchgate.gateway.ledger.status.Holds;
import io.batchgate.gateway.pipeline.steps.StepPlans;
import io.batchgate.gateway.pipeline.steps.StepSequence;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code derive} steps of files, and the inputs that each is asked to use. It works inside a transaction. */
record DeriveRequests(LedgerTransaction tx, Catalog catalog) {
    /** Asks for a file unless it is made of these inputs already, or is about to be. */
    void renew(Feed feed, String target, TrackedFile original, Step.Approval approval) {
        Derivations.Inputs inputs = inputsOf(feed, target, original);
        TrackedFile file = tx.files().track(feed.pathOfCopy(original.path(), target), feed.id());
        Derivations.Entry entry = tx.derivations().of(file.id()).orElse(null);
        if (entry == null || !entry.inputs().equals(inputs) || hasOtherBase(feed, target, entry)) {
            request(feed, target, original, approval);
        } else if (inputs.awaitedDate() == null) {
            // What it lacked may have been sent again, or its base derived anew.
            tx.steps()
                    .derivingOf(file.id())
                    .filter(step -> step.state() == Step.State.HELD)
                    .ifPresent(step -> StepSequence.reopen(tx, step));
        }
    }

    void request(Feed feed, String target, TrackedFile original, Step.Approval wanted) {
        Derivations.Inputs inputs = inputsOf(feed, target, original);
        TrackedFile file = tx.files().track(feed.pathOfCopy(original.path(), target), feed.id());
        Optional<Derivations.Entry> earlier = tx.derivations().of(file.id());
        Step.Approval approval = earlier.filter(entry -> entry.inputs().originId() == inputs.originId())
                .map(entry -> stillOwed(file, entry, wanted))
                .orElse(wanted);
        String keptRecipe = earlier.filter(entry -> entry.inputs().originId() == inputs.originId()
                        && Objects.equals(entry.inputs().baseId(), inputs.baseId())
                        && !hasOtherBase(feed, target, entry))
                .map(entry -> entry.isMade() ? entry.recipe() : entry.keptRecipe())
                .orElse(null);
        if (ChangeSequence.exists(feed, target)) {
            sequence(feed, target)
                    .wholeOf(original.path())
                    .ifPresent(whole -> withdraw(whole, Message.of("pipeline.replaced-by-changes")));
        }
        // Changes since a withdrawn file must not stay on offer for as long as its date is waited for.
        boolean lostBase = inputs.awaitedDate() != null
                && earlier.map(entry -> entry.inputs().baseId())
                        .map(tx.versions()::get)
                        .filter(base -> base.state() == VersionState.WITHDRAWN)
                        .isPresent();
        if (file.acceptedId() != null && lostBase) {
            withdraw(file, Message.of("pipeline.base-withdrawn"));
        } else if (file.acceptedId() != null
                && approval != Step.Approval.AWAITED
                && earlier.filter(entry -> inputs.awaitsToReplace(entry.inputs()))
                        .isPresent()) {
            withdraw(file, Message.of("pipeline.changes-outdated"));
        } else if (file.acceptedId() != null) {
            tx.steps().retireAll(file.id());
        } else {
            // The rows of a withdrawn version still have to leave their tables.
            tx.steps().derivingOf(file.id()).ifPresent(step -> tx.steps().retire(step.id()));
        }
        addStep(file, inputs, approval, keptRecipe);
    }

    /**
     * Withdraws changes that no longer follow on, and whose renewal has stopped. The target then sees a gap, where it would
     * have got a wrong table. They stay if nothing could make them again, or while their correction is not released.
     */
    void withdrawIfOutdated(TrackedFile file) {
        Derivations.Entry entry = tx.derivations().of(file.id()).orElseThrow();
        if (file.acceptedId() != null
                && entry.keptRecipe() == null
                && entry.approval() != Step.Approval.AWAITED
                && storedOriginal(file).isPresent()) {
            withdraw(file, Message.of("pipeline.changes-outdated"));
            addStep(file, entry.inputs(), entry.approval(), null);
        }
    }

    /** Gives up a file that is still to be made. */
    void cancel(TrackedFile file) {
        tx.derivations().forget(file.id());
        tx.steps().derivingOf(file.id()).ifPresent(step -> {
            tx.steps().retire(step.id());
            StepSequence.advance(tx, file.id(), next -> false);
        });
    }

    Optional<TrackedFile> storedOriginal(TrackedFile file) {
        return catalog.feeds()
                .targetOf(file.path())
                .filter(target -> target.derivation() != null)
                .flatMap(target -> tx.files().find(target.originalOf(file.path())))
                .filter(original -> original.acceptedId() != null
                        && !tx.versions().get(original.acceptedId()).removed());
    }

    /** Whether the previous date has since been derived by other settings than these changes assume. */
    private boolean hasOtherBase(Feed feed, String target, Derivations.Entry entry) {
        Long baseId = entry.inputs().baseId();
        return baseId != null
                && entry.isMade()
                && sequence(feed, target)
                        .recipeOf(tx.files()
                                .get(tx.versions().get(baseId).fileId())
                                .path())
                        .filter(recipe -> !recipe.equals(entry.baseRecipe()))
                        .isPresent();
    }

    private void addStep(
            TrackedFile file, Derivations.Inputs inputs, Step.Approval approval, @Nullable String keptRecipe) {
        FilePath original =
                tx.files().get(tx.versions().get(inputs.originId()).fileId()).path();
        tx.derivations().request(file.id(), inputs, approval, keptRecipe);
        StepSequence.append(
                tx,
                file,
                inputs.originId(),
                StepPlans.deriving(original.folder().target()),
                Step.Approval.NONE);
    }

    /** Deriving the same original again neither releases a held correction nor forgets a rerun. */
    private Step.Approval stillOwed(TrackedFile file, Derivations.Entry entry, Step.Approval wanted) {
        if (entry.isMade()) {
            return new Holds(tx).awaitsApproval(file) ? Step.Approval.AWAITED : wanted;
        }
        return entry.approval() == Step.Approval.AWAITED || wanted == Step.Approval.NONE ? entry.approval() : wanted;
    }

    private void withdraw(TrackedFile file, Message notice) {
        tx.lifecycle().withdraw(file, notice);
        tx.derivations().forget(file.id());
        StepSequence.begin(
                tx,
                file,
                requireNonNull(file.acceptedId()),
                StepPlans.unloading(tx, catalog.feeds(), file),
                Step.Approval.NONE,
                step -> false);
    }

    private Derivations.Inputs inputsOf(Feed feed, String target, TrackedFile original) {
        return ChangeSequence.exists(feed, target)
                ? sequence(feed, target).inputsOf(original)
                : new Derivations.Inputs(requireNonNull(original.acceptedId()), null, null);
    }

    private ChangeSequence sequence(Feed feed, String target) {
        return new ChangeSequence(tx, catalog.feeds(), feed, target);
    }
}
