package io.batchgate.gateway.retention;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import io.batchgate.gateway.ledger.Books;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.Removals;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.settings.Feed;
import io.batchgate.gateway.settings.Settings;
import io.batchgate.gateway.store.Blob;
import io.batchgate.gateway.store.Store;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes versions out of the store once they have been there for their feed's {@code keep}. The ledger decides first,
 * so nothing starts to use a file while it is being deleted, and a crash only leaves the deleting for the next round.
 */
public record Retention(Settings settings, Supplier<Settings> inForce, Ledger ledger, Store store, Clock clock)
        implements Runnable {
    private static final int LOT = 200;

    /** Short enough that no file stays much longer than its {@code keep}. */
    public Duration pause() {
        Duration tenth = shortestKeep().orElse(Duration.ofDays(1)).dividedBy(10);
        return Comparators.max(Comparators.min(tenth, Duration.ofHours(1)), Duration.ofSeconds(1));
    }

    @Override
    public void run() {
        deleteDecided();
        Optional<Instant> newest = shortestKeep().map(clock.instant()::minus);
        if (newest.isEmpty()) {
            return;
        }
        Map<Subject, Feed> feeds = Maps.uniqueIndex(settings.feeds().all(), feed -> Subject.of(feed.key()));
        List<Removals.Candidate> lot = List.of();
        do {
            Removals.Candidate last = lot.isEmpty() ? null : lot.get(lot.size() - 1);
            lot = ledger.read(books -> books.removals().storedBefore(newest.get(), last, LOT));
            List<Removals.Candidate> expired = lot.stream()
                    .filter(each -> isExpired(each, feeds.get(each.feed())))
                    .toList();
            // A long upsert chain is passed over in every round, so that is found out without the write lock.
            List<Removals.Candidate> free = ledger.read(books -> free(books, expired));
            if (!free.isEmpty()) {
                ledger.change(books -> free(books, free).forEach(each -> decide(books, each)));
                deleteDecided();
            }
            // A reload may be mending a 'keep' that was too short.
        } while (lot.size() == LOT && inForce.get().equals(settings));
    }

    private Optional<Duration> shortestKeep() {
        return settings.feeds().all().stream()
                .map(Feed::keep)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder());
    }

    /** The files of a feed that the settings no longer have stay. */
    private boolean isExpired(Removals.Candidate version, @Nullable Feed feed) {
        return feed != null
                && feed.keep() != null
                && version.stored().plus(feed.keep()).isBefore(clock.instant());
    }

    private List<Removals.Candidate> free(Books books, List<Removals.Candidate> expired) {
        Needs needs = new Needs(books, settings.feeds());
        return expired.stream()
                .filter(each -> books.versions()
                        .find(each.versionId())
                        .filter(version -> !needs.has(version))
                        .isPresent())
                .toList();
    }

    private static void decide(Books books, Removals.Candidate candidate) {
        Version version = books.versions().get(candidate.versionId());
        TrackedFile file = books.files().get(version.fileId());
        books.removals().decide(version.id());
        books.uploads().unlist(version.uploadId());
        if (version.controlId() != null) {
            books.uploads().unlist(version.controlId());
            if (version.controlId().equals(file.controlId())) {
                books.files().setControl(file.id(), null);
            }
        }
        if (Objects.equals(file.acceptedId(), version.id())) {
            // If a mirroring sender brings it back, its target must not take it for a new file.
            books.files().hideData(file.id(), version.id());
            books.files().hideControl(file.id(), version.id());
        }
        if (version.number() != null) {
            books.history()
                    .add(file, "version " + version.number() + " was removed from the store, after the feed's 'keep'");
        }
    }

    private void deleteDecided() {
        List<Long> decided = ledger.read(books -> books.removals().decided());
        if (decided.isEmpty()) {
            return;
        }
        for (long id : decided) {
            for (Blob blob : ledger.read(books -> unused(books, id))) {
                try {
                    store.remove(blob);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        }
        ledger.change(books -> decided.forEach(books.removals()::finish));
    }

    private static List<Blob> unused(Books books, long versionId) {
        Version version = books.versions().get(versionId);
        return Stream.of(
                        books.uploads().get(version.uploadId()).blob(),
                        version.content() == null ? null : version.content().blob(),
                        version.rejects())
                .filter(Objects::nonNull)
                .distinct()
                .filter(blob -> !books.removals().isInUse(blob))
                .toList();
    }
}
