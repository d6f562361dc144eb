package io.batchgate.gateway.pipeline.deriving;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.Catalog;
import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.Target;
import io.batchgate.gateway.ledger.Derivations;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.ledger.model.VersionState;
import io.batchgate.gateway.ledger.status.Holds;
import io.batchgate.gateway.pipeline.steps.StepPlans;
import io.batchgate.gateway.pipeline.steps.StepSequence;
import io.batchgate.message.Message;
import io.batchgate.naming.Extent;
import io.batchgate.naming.FilePath;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps derived files in step with their originals. Whatever changes an original calls {@link #review}, which compares what
 * each derived file should be made of with what it was, and gives it a step if that differs. It works inside a transaction.
 */
public record DerivedFiles(LedgerTransaction tx, Catalog catalog) {
    /**
     * Looks at the files that are derived from this path, and at the changes that follow it.
     *
     * @param approval for the steps of the versions that result
     */
    public void review(FilePath original, Step.Approval approval) {
        catalog.feeds()
                .of(original)
                .ifPresent(feed ->
                        derivedTargets(feed, original).forEach(target -> review(feed, target, original, approval)));
    }

    /** After an original has come back to the store. A target that was added since does not get it by that. */
    public void resume(FilePath original) {
        catalog.feeds()
                .of(original)
                .ifPresent(feed -> derivedTargets(feed, original)
                        .filter(target -> tx.files()
                                .find(feed.pathOfCopy(original, target))
                                .flatMap(file -> tx.derivations().of(file.id()))
                                .isPresent())
                        .forEach(target -> review(feed, target, original, Step.Approval.NONE)));
    }

    /** After a date was skipped, or no longer is. */
    public void reviewAfter(Feed feed, LocalDate date) {
        for (String sentTo : feed.names().targets()) {
            FilePath original = feed.expectedPath(date, sentTo);
            derivedTargets(feed, original).forEach(target -> reviewNext(feed, target, original, Step.Approval.NONE));
        }
    }

    /** Lists a date's derived files that are not there yet, since their target was added later. */
    public void trackMissing(Feed feed, LocalDate date) {
        feed.names().targets().stream()
                .flatMap(sentTo -> tx.files().of(feed.key(), sentTo, date).stream())
                .filter(original -> original.acceptedId() != null)
                .forEach(original -> derivedTargets(feed, original.path())
                        .forEach(target -> tx.files().track(feed.pathOfCopy(original.path(), target), feed.id())));
    }

    /** Whether a file can be derived again. One that a person has withdrawn stays so. */
    public boolean canRemake(TrackedFile file) {
        return storedOriginal(file).isPresent()
                && (file.acceptedId() != null
                        || tx.steps().derivingOf(file.id()).isPresent()
                        || tx.versions().of(file.id()).isEmpty());
    }

    /** Has a file derived again, by the settings as they are then. */
    public void remake(TrackedFile file, Step.Approval approval) {
        storedOriginal(file).ifPresent(original -> {
            Feed feed = catalog.feeds().of(file.path()).orElseThrow();
            String target = file.path().folder().target();
            request(feed, target, original, inputsOf(feed, target, original), approval);
            reviewNext(feed, target, original.path(), Step.Approval.NONE);
        });
    }

    /** A correction of changes is only right together with the next date's, so one release counts for both. */
    public void releaseNext(TrackedFile file) {
        Optional<Target> target = catalog.feeds().targetOf(file.path()).filter(Target::getsChanges);
        if (target.isEmpty()) {
            return;
        }
        ChangeSequence sequence = sequence(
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

    /**
     * Whether an original may still have to be read for a derived file.
     *
     * @param mayBeCorrected whether a full file is so recent that its base is kept for a correction
     */
    public boolean needs(TrackedFile original, Version version, Predicate<Version> mayBeCorrected) {
        Feed feed = catalog.feeds().of(original.path()).orElse(null);
        return feed != null
                && Objects.equals(original.acceptedId(), version.id())
                && derivedTargets(feed, original.path())
                        .anyMatch(target -> isBeingDerived(feed, target, original)
                                || isBase(feed, target, original, mayBeCorrected));
    }

    /** Settles a file that a step has written. */
    void accept(TrackedFile file, Derivations.Entry entry, DerivedContent content, boolean restricted) {
        long originId = entry.inputs().originId();
        boolean reruns = entry.approval() == Step.Approval.RERUN;
        long definitionId = tx.definitions().keep(content.definition());
        Predicate<Version> isSame = version -> version.derived()
                && version.restricted() == restricted
                && version.definitionId() == definitionId
                && version.hasContent(content.stored().sha256())
                && !(version.removed() && reruns);
        // After a reject, the receipt speaks of the refused version until there is a newer one.
        boolean showsRefusal = tx.versions().of(file.id()).stream()
                .reduce((older, newer) -> newer)
                .filter(latest -> latest.state() == VersionState.REFUSED)
                .isPresent();
        Version same = Optional.ofNullable(file.acceptedId())
                .map(tx.versions()::get)
                .filter(isSame)
                .filter(version -> !showsRefusal || Objects.equals(version.originId(), originId))
                .or(() -> new Holds(tx)
                        .approved(file)
                        .filter(isSame)
                        .filter(version -> Objects.equals(version.originId(), originId)))
                .orElse(null);
        if (same == null) {
            long id = tx.lifecycle()
                    .acceptDerived(
                            file,
                            tx.versions().get(originId),
                            content.definition(),
                            content.stored(),
                            content.rows(),
                            restricted);
            noteBase(file, id, entry);
            beginSteps(file, id, entry.approval());
            return;
        }
        if (!Objects.equals(file.acceptedId(), same.id())) {
            tx.lifecycle().revert(file, same, Message.of("pipeline.correction-taken-back", same.number()));
        }
        tx.versions().setDerivedFrom(same.id(), originId, restricted);
        noteBase(file, same.id(), entry);
        tx.history().add(file, Message.of("pipeline.derived-unchanged", same.number()));
        if (reruns) {
            beginSteps(file, same.id(), Step.Approval.RERUN);
        } else {
            StepSequence.reinstate(tx, file.id(), same.id());
        }
    }

    /** Gives a {@code copy-of} target that is not derived the original as it is. */
    public void copy(TrackedFile original, long versionId, String target, Step.Approval approval) {
        TrackedFile copy = tx.files().track(original.path().withTarget(target), original.feed());
        tx.derivations().forget(copy.id());
        beginSteps(
                copy,
                tx.lifecycle()
                        .acceptCopy(
                                tx.versions().get(versionId),
                                copy,
                                original.path().folder().target()),
                approval);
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

    void review(Feed feed, String target, FilePath path, Step.Approval approval) {
        Optional<TrackedFile> original = tx.files().find(path).filter(file -> file.acceptedId() != null);
        if (getsChanges(feed, target) && path.extent() != Extent.ALL) {
            TrackedFile file = tx.files().track(feed.pathOfCopy(path, target), feed.id());
            if (original.isPresent()
                    && file.acceptedId() == null
                    && tx.derivations().of(file.id()).isEmpty()) {
                tx.lifecycle().setNotice(file, Message.of("pipeline.changes-need-full-file"), false);
            }
            return;
        }
        if (original.isPresent()) {
            renew(feed, target, original.get(), approval);
        } else {
            tx.files().find(feed.pathOfCopy(path, target)).ifPresent(this::cancel);
        }
        reviewNext(feed, target, path, approval);
    }

    private void reviewNext(Feed feed, String target, FilePath path, Step.Approval approval) {
        if (getsChanges(feed, target)) {
            ChangeSequence sequence = sequence(feed, target);
            sequence.after(path)
                    .filter(next -> sequence.changesOf(next.path()).isPresent())
                    .ifPresent(next -> renew(feed, target, next, approval));
        }
    }

    private void renew(Feed feed, String target, TrackedFile original, Step.Approval approval) {
        Derivations.Inputs inputs = inputsOf(feed, target, original);
        TrackedFile file = tx.files().track(feed.pathOfCopy(original.path(), target), feed.id());
        Derivations.Entry entry = tx.derivations().of(file.id()).orElse(null);
        if (entry == null || !entry.inputs().equals(inputs) || hasOtherBase(feed, target, entry)) {
            request(feed, target, original, inputs, approval);
        } else if (inputs.awaitedDate() == null) {
            // What it lacked may have been sent again, or its base derived anew.
            tx.steps()
                    .derivingOf(file.id())
                    .filter(step -> step.state() == Step.State.HELD)
                    .ifPresent(step -> StepSequence.reopen(tx, step));
        }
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

    private void request(
            Feed feed, String target, TrackedFile original, Derivations.Inputs inputs, Step.Approval wanted) {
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
        if (getsChanges(feed, target)) {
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

    private void noteBase(TrackedFile file, long versionId, Derivations.Entry entry) {
        if (catalog.feeds().targetOf(file.path()).filter(Target::getsChanges).isPresent()) {
            tx.versions().addBase(versionId, entry.inputs().baseId());
        }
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

    private void beginSteps(TrackedFile file, long versionId, Step.Approval approval) {
        Target target = catalog.feeds().targetOf(file.path()).orElseThrow();
        StepSequence.begin(
                tx, file, versionId, StepPlans.of(tx, catalog, file.path(), target), approval, step -> false);
    }

    private Derivations.Inputs inputsOf(Feed feed, String target, TrackedFile original) {
        return getsChanges(feed, target)
                ? sequence(feed, target).inputsOf(original)
                : new Derivations.Inputs(requireNonNull(original.acceptedId()), null, null);
    }

    private Optional<TrackedFile> storedOriginal(TrackedFile file) {
        return catalog.feeds()
                .targetOf(file.path())
                .filter(target -> target.derivation() != null)
                .flatMap(target -> tx.files().find(target.originalOf(file.path())))
                .filter(original -> original.acceptedId() != null
                        && !tx.versions().get(original.acceptedId()).removed());
    }

    private boolean isBeingDerived(Feed feed, String target, TrackedFile original) {
        return tx.files()
                .find(feed.pathOfCopy(original.path(), target))
                .flatMap(file -> tx.steps().derivingOf(file.id()))
                .isPresent();
    }

    private boolean isBase(Feed feed, String target, TrackedFile original, Predicate<Version> mayBeCorrected) {
        return getsChanges(feed, target)
                && original.path().extent() == Extent.ALL
                && sequence(feed, target)
                        .after(original.path())
                        .map(next -> isBeingDerived(feed, target, next)
                                || mayBeCorrected.test(tx.versions().get(requireNonNull(next.acceptedId()))))
                        .orElseGet(
                                () -> tx.files().fullFileAfter(original.path()).isEmpty()
                                        || sequence(feed, target)
                                                .changesOf(original.path())
                                                .isPresent());
    }

    private ChangeSequence sequence(Feed feed, String target) {
        return new ChangeSequence(tx, catalog.feeds(), feed, target);
    }

    private static Stream<String> derivedTargets(Feed feed, FilePath original) {
        return feed.copiesOf(original.folder().target()).stream()
                .filter(target -> requireNonNull(feed.targets().get(target)).derivation() != null);
    }

    private static boolean getsChanges(Feed feed, String target) {
        return requireNonNull(feed.targets().get(target)).getsChanges();
    }
}
