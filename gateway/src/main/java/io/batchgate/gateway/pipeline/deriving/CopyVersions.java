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
import io.batchgate.naming.FilePath;
import java.time.LocalDate;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/** The versions of {@code copy-of} targets, derived or plain, and their first steps. It works inside a transaction. */
public record CopyVersions(LedgerTransaction tx, Catalog catalog) {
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

    /** Gives a date's originals to the plain copies that never had them, since their target was added later. */
    public void copyMissing(Feed feed, LocalDate date) {
        for (String sentTo : feed.names().targets()) {
            for (TrackedFile original : tx.files().of(feed.key(), sentTo, date)) {
                Long versionId = original.acceptedId();
                if (versionId == null
                        || tx.versions().get(versionId).removed()
                        || new Holds(tx).awaitsApproval(original)) {
                    continue;
                }
                for (String target : feed.copiesOf(sentTo)) {
                    if (requireNonNull(feed.targets().get(target)).derivation() == null
                            && neverHad(original.path().withTarget(target))) {
                        copy(original, versionId, target, Step.Approval.NONE);
                    }
                }
            }
        }
    }

    private boolean neverHad(FilePath path) {
        return tx.files().find(path).stream()
                .allMatch(file -> tx.versions().of(file.id()).isEmpty());
    }

    private void noteBase(TrackedFile file, long versionId, Derivations.Entry entry) {
        if (catalog.feeds().targetOf(file.path()).filter(Target::getsChanges).isPresent()) {
            tx.versions().addBase(versionId, entry.inputs().baseId());
        }
    }

    private void beginSteps(TrackedFile file, long versionId, Step.Approval approval) {
        Target target = catalog.feeds().targetOf(file.path()).orElseThrow();
        StepSequence.begin(
                tx, file, versionId, StepPlans.of(tx, catalog, file.path(), target), approval, step -> false);
    }
}
