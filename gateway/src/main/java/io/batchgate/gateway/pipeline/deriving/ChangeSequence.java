package io.batchgate.gateway.pipeline.deriving;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.Feeds;
import io.batchgate.gateway.ledger.Derivations;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.naming.FilePath;
import java.time.LocalDate;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The full files that a {@code changes-only} target has got, or is to get, in the order of their dates. Those from before
 * the target was added are no part of it. It works inside a transaction.
 */
record ChangeSequence(LedgerTransaction tx, Feeds feeds, Feed feed, String target) {
    static boolean exists(Feed feed, String target) {
        return requireNonNull(feed.targets().get(target)).getsChanges();
    }

    /** What the changes of an accepted full file are made of. */
    Derivations.Inputs inputsOf(TrackedFile original) {
        Optional<TrackedFile> base = find(original.path(), tx.files()::fullFileBefore);
        return new Derivations.Inputs(
                requireNonNull(original.acceptedId()),
                base.map(TrackedFile::acceptedId).orElse(null),
                base.flatMap(earlier -> missingBetween(earlier.path(), original.path()))
                        .orElse(null));
    }

    /** The original whose changes follow those of this path's date. */
    Optional<TrackedFile> after(FilePath original) {
        return find(original, tx.files()::fullFileAfter);
    }

    /** The target's file of changes for an original, if that has been asked for. */
    Optional<TrackedFile> changesOf(FilePath original) {
        return tx.files()
                .find(feed.pathOfCopy(original, target))
                .filter(file -> tx.derivations().of(file.id()).isPresent());
    }

    /** The whole file that the target got for an original, before it had {@code changes-only}. */
    Optional<TrackedFile> wholeOf(FilePath original) {
        return tx.files().find(original.withTarget(target)).filter(file -> file.acceptedId() != null);
    }

    /** How the target got an original. Empty for a plain copy, and while the file is still to be made. */
    Optional<String> recipeOf(FilePath original) {
        return changesOf(original)
                .or(() -> wholeOf(original))
                .flatMap(file -> tx.derivations().of(file.id()))
                .map(Derivations.Entry::recipe);
    }

    /** Whether the target got an original before values were hidden from it, and is not about to get it anew. */
    boolean isHidden(FilePath original) {
        Optional<TrackedFile> changes = changesOf(original);
        return changes.flatMap(file -> tx.steps().derivingOf(file.id())).isEmpty()
                && changes.or(() -> wholeOf(original))
                        .filter(file -> file.acceptedId() != null
                                && !tx.versions().get(file.acceptedId()).isAllowed(file.path(), feeds))
                        .isPresent();
    }

    private Optional<TrackedFile> find(FilePath from, Function<FilePath, Optional<TrackedFile>> step) {
        Optional<TrackedFile> found = step.apply(from);
        while (found.isPresent() && !includes(found.get().path())) {
            found = step.apply(found.get().path());
        }
        return found;
    }

    private boolean includes(FilePath original) {
        return changesOf(original).or(() -> wholeOf(original)).isPresent();
    }

    private Optional<LocalDate> missingBetween(FilePath earlier, FilePath later) {
        String sentTo = later.folder().target();
        return Stream.iterate(
                        feed.schedule().after(earlier.folder().date()),
                        later.folder().date()::isAfter,
                        feed.schedule()::after)
                .filter(date -> !tx.overrides().isSkipped(Subject.of(feed.key()), date))
                .filter(date -> tx.files()
                        .find(feed.expectedPath(date, sentTo))
                        .map(TrackedFile::acceptedId)
                        .isEmpty())
                .findFirst();
    }
}
