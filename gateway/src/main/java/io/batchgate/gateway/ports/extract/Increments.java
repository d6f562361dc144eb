package io.batchgate.gateway.ports.extract;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.ledger.ExtractedFile;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.Version;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The chain of a feed's {@code since-column} files. Each one's query begins a little before the newest row of the one before,
 * and not at a time on the gateway's clock, which knows neither the column's zone nor when a row commits. It works inside a
 * transaction.
 */
record Increments(LedgerTransaction tx, Feed feed, Clock clock) {
    private static final int LAST_BATCH = 999;

    /** How many dates before a run's own are searched for missing rows. */
    private static final int RECENT_DATES = 7;

    /** A file of the chain. */
    record Place(LocalDate date, int batch) {}

    /** The files that a run for this date writes, in order: those that were left unfinished, and then a new one. */
    List<Place> toWrite(LocalDate date) {
        List<Place> places = new ArrayList<>();
        LocalDate before = feed.schedule().before(firstCovered(date));
        if (isUnrecorded(before)
                && paths().accepted(before, 0).stream().anyMatch(version -> isEarly(version, before))) {
            places.add(new Place(before, 0));
        }
        List<ExtractedFile> own = tx.extracted().on(subject(), date);
        Stream.concat(
                        tx.extracted().lastBetween(subject(), before, date).filter(file -> !file.hasDigests()).stream(),
                        own.stream())
                .filter(ExtractedFile::unfinished)
                .forEach(file -> places.add(new Place(file.date(), file.batch())));
        boolean batched = requireNonNull(feed.extract()).every() != null;
        if (batched ? isUnrecorded(date) : own.stream().noneMatch(file -> file.batch() == 0)) {
            places.add(new Place(date, 0));
        }
        // After the last batch number, the rest of the day goes into the next date's first file.
        if (batched && nextBatch(date) <= LAST_BATCH) {
            places.add(new Place(date, nextBatch(date)));
        }
        return places;
    }

    /** The batch of a date that its run writes first. */
    int batchAtHand(LocalDate date) {
        return toWrite(date).stream()
                .filter(place -> place.date().equals(date))
                .map(Place::batch)
                .findFirst()
                .orElse(LAST_BATCH);
    }

    Increment plan(Place place) {
        LocalDate date = place.date();
        List<ExtractedFile> ofDate = tx.extracted().on(subject(), date);
        List<ExtractedFile> before =
                ofDate.stream().takeWhile(file -> file.batch() != place.batch()).toList();
        ExtractedFile earlier = before.size() < ofDate.size() ? ofDate.get(before.size()) : null;
        List<ExtractedFile> after = ofDate.stream().skip(before.size() + 1L).toList();

        LocalDate firstCovered = firstCovered(date);
        long resume = Optional.ofNullable(Iterables.getLast(before, null))
                .or(() -> tx.extracted().lastBetween(subject(), feed.schedule().before(firstCovered), date))
                .map(ExtractedFile::resume)
                .orElse(periodStart(firstCovered));
        long start = earlier == null ? resume : Math.min(resume, earlier.start());
        long until = earlier == null || after.isEmpty()
                ? Increment.micros(date.plusDays(1).atStartOfDay())
                : earlier.high() == null ? start : earlier.high() + 1;
        long ownFrom = before.stream()
                .flatMap(file -> Stream.ofNullable(file.high()))
                .map(high -> high + 1)
                .reduce(periodStart(date), Math::max);
        long nextStart = Stream.concat(after.stream(), tx.extracted().firstAfter(subject(), date).stream())
                .map(ExtractedFile::start)
                .reduce(Long.MAX_VALUE, Math::min);
        List<ExtractedFile> others = tx.extracted().overlapping(subject(), start, until).stream()
                .filter(file -> !file.equals(earlier))
                .toList();
        return new Increment(date, place.batch(), zone(), start, until, ownFrom, nextStart, others, earlier);
    }

    /** Has the next run write a date's files again. Returns false if their rows can no longer be told from other files'. */
    boolean reopen(LocalDate date) {
        List<ExtractedFile> files = tx.extracted().on(subject(), date);
        List<ExtractedFile> reopened = files.stream()
                .filter(file -> canRepeat(file) || !paths().areAllAccepted(date, file.batch()))
                .toList();
        reopened.forEach(file -> tx.extracted().setUnfinished(subject(), file, true));
        return files.isEmpty() || !reopened.isEmpty();
    }

    /** This date and those just before it, newest first. Skipped dates come on top of their number. */
    List<LocalDate> recentDates(LocalDate date) {
        List<LocalDate> dates = new ArrayList<>(List.of(date));
        for (int counted = 0; counted < RECENT_DATES; ) {
            LocalDate before = feed.schedule().before(dates.get(dates.size() - 1));
            dates.add(before);
            counted += tx.overrides().isSkipped(subject(), before) ? 0 : 1;
        }
        return dates;
    }

    /** Leaves the rows of skipped dates before this one to the next file, where their own is withdrawn or rejected. */
    void handOnSkippedRows(LocalDate date) {
        for (LocalDate earlier : Lists.reverse(recentDates(date))) {
            if (earlier.isBefore(date) && tx.overrides().isSkipped(subject(), earlier)) {
                tx.extracted().on(subject(), earlier).stream()
                        .filter(file -> paths().accepted(earlier, file.batch()).isEmpty()
                                && !paths().isUndecided(earlier, file.batch()))
                        .forEach(this::handOn);
            }
        }
    }

    private void handOn(ExtractedFile file) {
        Optional<ExtractedFile> next = Stream.concat(
                        tx.extracted().on(subject(), file.date()).stream()
                                .dropWhile(other -> !other.equals(file))
                                .skip(1),
                        tx.extracted().on(subject(), heirOf(file.date())).stream())
                .findFirst();
        if (file.high() != null || counts(file).lacksRows()) {
            next.ifPresent(heir -> tx.extracted()
                    .setCounts(subject(), heir, counts(heir).lackingRows().toBytes()));
        }
        tx.extracted().handOn(subject(), file);
    }

    /** The date whose file takes what this one leaves. */
    private LocalDate heirOf(LocalDate date) {
        LocalDate next = feed.schedule().after(date);
        return leavesItsRows(next) ? heirOf(next) : next;
    }

    /** Whether a date was written before an earlier one left its rows to it. */
    boolean lacksSkippedRows(LocalDate date) {
        List<ExtractedFile> files = tx.extracted().on(subject(), date);
        return !files.isEmpty()
                && (files.get(0).start() > periodStart(firstCovered(date))
                        || files.stream().anyMatch(file -> counts(file).lacksRows()));
    }

    /** Until when no later file takes a row that is new in this one's range. */
    long closedUntil(ExtractedFile file, boolean lastOfDate) {
        long end = Increment.micros(file.date().plusDays(1).atStartOfDay());
        if (!lastOfDate) {
            return file.resume();
        }
        return file.hasDigests()
                ? tx.extracted().on(subject(), heirOf(file.date())).stream()
                        .findFirst()
                        .filter(next -> !lacksSkippedRows(next.date()))
                        .map(next -> Math.min(end, next.start()))
                        .orElse(file.resume())
                : end;
    }

    boolean canRepeat(ExtractedFile file) {
        RowIdentity identity = RowIdentity.of(tx, feed, file.date());
        return file.low() == null
                || file.high() == null
                || tx.extracted().overlapping(subject(), file.low(), file.high() + 1).stream()
                        .allMatch(other -> other.equals(file) || identity.recognizes(other));
    }

    /** The first business date whose rows this date's file takes: a skipped date that has no file leaves its rows to the next. */
    private LocalDate firstCovered(LocalDate date) {
        LocalDate first = date;
        for (LocalDate before = feed.schedule().before(date);
                leavesItsRows(before);
                before = feed.schedule().before(before)) {
            first = before;
        }
        return first;
    }

    private boolean leavesItsRows(LocalDate date) {
        return tx.overrides().isSkipped(subject(), date)
                && tx.extracted().on(subject(), date).isEmpty()
                && paths().accepted(date, 0).isEmpty();
    }

    private MinuteCounts counts(ExtractedFile file) {
        return MinuteCounts.read(tx.extracted().counts(subject(), file));
    }

    /** Whether a date's file is from release 0.1.0, which took whole days and recorded nothing. */
    private boolean isUnrecorded(LocalDate date) {
        return tx.extracted().on(subject(), date).isEmpty()
                && !paths().accepted(date, 0).isEmpty();
    }

    /** Whether such a file lacks the end of its day. */
    private boolean isEarly(Version version, LocalDate date) {
        return Stream.of(zone(), clock.getZone())
                .anyMatch(zone -> !LocalDate.ofInstant(version.received(), zone).isAfter(date));
    }

    /** It never changes, which would move the bounds of the days. Release 0.1.0 left those to the machine's zone. */
    ZoneId zone() {
        return tx.extracted()
                .zone(subject())
                .orElseGet(() -> feed.names().targets().stream()
                                .flatMap(target -> tx.files().of(feed.key(), target).stream())
                                .anyMatch(file -> file.acceptedId() != null)
                        ? ZoneId.systemDefault()
                        : clock.getZone());
    }

    private int nextBatch(LocalDate date) {
        Stream<Integer> dropped = paths().files(date)
                .filter(file -> !tx.versions().of(file.id()).isEmpty())
                .map(file -> file.path().batch());
        return 1
                + Stream.concat(tx.extracted().on(subject(), date).stream().map(ExtractedFile::batch), dropped)
                        .reduce(0, Math::max);
    }

    private long periodStart(LocalDate date) {
        return Increment.micros(feed.schedule().before(date).plusDays(1).atStartOfDay());
    }

    private ExtractPaths paths() {
        return new ExtractPaths(tx, feed);
    }

    private Subject subject() {
        return Subject.of(feed.key());
    }
}
