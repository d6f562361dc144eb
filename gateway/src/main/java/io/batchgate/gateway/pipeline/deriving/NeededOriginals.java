package io.batchgate.gateway.pipeline.deriving;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.Catalog;
import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.naming.Extent;
import java.util.Objects;
import java.util.function.Predicate;

/** The originals that retention has to keep for derived files. It works inside a transaction. */
public record NeededOriginals(LedgerTransaction tx, Catalog catalog) {
    /**
     * Whether an original may still have to be read for a derived file.
     *
     * @param mayBeCorrected whether a full file is so recent that its base is kept for a correction
     */
    public boolean includes(TrackedFile original, Version version, Predicate<Version> mayBeCorrected) {
        Feed feed = catalog.feeds().of(original.path()).orElse(null);
        return feed != null
                && Objects.equals(original.acceptedId(), version.id())
                && DerivedFiles.derivedTargets(feed, original.path())
                        .anyMatch(target -> isBeingDerived(feed, target, original)
                                || isBase(feed, target, original, mayBeCorrected));
    }

    private boolean isBeingDerived(Feed feed, String target, TrackedFile original) {
        return tx.files()
                .find(feed.pathOfCopy(original.path(), target))
                .flatMap(file -> tx.steps().derivingOf(file.id()))
                .isPresent();
    }

    private boolean isBase(Feed feed, String target, TrackedFile original, Predicate<Version> mayBeCorrected) {
        return ChangeSequence.exists(feed, target)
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
}
