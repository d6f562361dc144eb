package io.batchgate.gateway.pipeline.checking;

import io.batchgate.gateway.config.Expectations;
import io.batchgate.gateway.config.Feeds;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.naming.Extent;
import io.batchgate.naming.FilePath;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;

/**
 * The order among checks that keeps {@link Plausibility} from depending on which is quicker: a version waits while an
 * earlier file, with which it may be compared, is in its check. Only a later file waits for an earlier one, so there is
 * no cycle. It works inside a transaction.
 */
record CheckOrder(LedgerTransaction tx, Feeds feeds) {

    /** Has the version wait if it must, and says whether it does. */
    boolean defer(FilePath path, Version version) {
        Optional<Version> awaited = awaited(path, version);
        awaited.ifPresent(earlier -> tx.checks().defer(version, earlier));
        return awaited.isPresent();
    }

    boolean mustWait(FilePath path, Version version) {
        return awaited(path, version).isPresent();
    }

    /** The deferred versions that a skip or new settings have freed. The end of a check frees its own at once. */
    List<Version> freed() {
        return tx.versions().deferred().stream()
                .filter(version -> !mustWait(tx.files().get(version.fileId()).path(), version))
                .toList();
    }

    private Optional<Version> awaited(FilePath path, Version version) {
        return feeds.of(path)
                .flatMap(feed -> path.extent() == Extent.ALL
                        ? fullFile(path, feed.expect())
                        : increment(path, version, feed.expect()))
                .filter(earlier -> tx.definitions().of(version).layout() != null);
    }

    /** Only the nearest accepted file is compared, so one before that cannot matter. */
    private Optional<Version> fullFile(FilePath path, Expectations expect) {
        if (expect.shrink() == null && expect.growth() == null) {
            return Optional.empty();
        }
        return tx.versions()
                .checkingFullFileBefore(path)
                .filter(earlier -> tx.files().fullFileBefore(path).stream()
                        .noneMatch(accepted ->
                                dateOf(accepted).isAfter(dateOf(tx.files().get(earlier.fileId())))));
    }

    private Optional<Version> increment(FilePath path, Version version, Expectations expect) {
        return expect.holdsRepeats()
                ? tx.versions().checkingIncrementBefore(path, tx.uploads().firstOf(version))
                : Optional.empty();
    }

    private static LocalDate dateOf(TrackedFile file) {
        return file.path().folder().date();
    }
}
