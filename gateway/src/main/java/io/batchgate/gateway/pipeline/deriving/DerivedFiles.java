package io.batchgate.gateway.pipeline.deriving;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.Catalog;
import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.message.Message;
import io.batchgate.naming.Extent;
import io.batchgate.naming.FilePath;
import java.time.LocalDate;
import java.util.Optional;
import java.util.stream.Stream;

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
        return requests().storedOriginal(file).isPresent()
                && (file.acceptedId() != null
                        || tx.steps().derivingOf(file.id()).isPresent()
                        || tx.versions().of(file.id()).isEmpty());
    }

    /** Has a file derived again, by the settings as they are then. */
    public void remake(TrackedFile file, Step.Approval approval) {
        requests().storedOriginal(file).ifPresent(original -> {
            Feed feed = catalog.feeds().of(file.path()).orElseThrow();
            String target = file.path().folder().target();
            requests().request(feed, target, original, approval);
            reviewNext(feed, target, original.path(), Step.Approval.NONE);
        });
    }

    void review(Feed feed, String target, FilePath path, Step.Approval approval) {
        Optional<TrackedFile> original = tx.files().find(path).filter(file -> file.acceptedId() != null);
        if (ChangeSequence.exists(feed, target) && path.extent() != Extent.ALL) {
            TrackedFile file = tx.files().track(feed.pathOfCopy(path, target), feed.id());
            if (original.isPresent()
                    && file.acceptedId() == null
                    && tx.derivations().of(file.id()).isEmpty()) {
                tx.lifecycle().setNotice(file, Message.of("pipeline.changes-need-full-file"), false);
            }
            return;
        }
        if (original.isPresent()) {
            requests().renew(feed, target, original.get(), approval);
        } else {
            tx.files().find(feed.pathOfCopy(path, target)).ifPresent(requests()::cancel);
        }
        reviewNext(feed, target, path, approval);
    }

    private void reviewNext(Feed feed, String target, FilePath path, Step.Approval approval) {
        if (ChangeSequence.exists(feed, target)) {
            ChangeSequence sequence = new ChangeSequence(tx, catalog.feeds(), feed, target);
            sequence.after(path)
                    .filter(next -> sequence.changesOf(next.path()).isPresent())
                    .ifPresent(next -> requests().renew(feed, target, next, approval));
        }
    }

    static Stream<String> derivedTargets(Feed feed, FilePath original) {
        return feed.copiesOf(original.folder().target()).stream()
                .filter(target -> requireNonNull(feed.targets().get(target)).derivation() != null);
    }

    private DeriveRequests requests() {
        return new DeriveRequests(tx, catalog);
    }
}
