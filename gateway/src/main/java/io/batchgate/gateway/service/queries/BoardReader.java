package io.batchgate.gateway.service.queries;

import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.Job;
import io.batchgate.gateway.ledger.FileSummary;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.model.StatusItem;
import io.batchgate.gateway.ledger.status.StatusSnapshot;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Draws the board from the calendars, and fills in what the ledger has. */
public record BoardReader(StatusSnapshot snapshot) {
    public Board read(Board.Query query) {
        LocalDate last = query.until() == null ? lastDate() : query.until();
        int days = Math.max(1, Math.min(query.days(), Board.MOST_DAYS));
        List<LocalDate> dates =
                last.minusDays(days - 1L).datesUntil(last.plusDays(1)).toList();
        String text = query.text().strip().toLowerCase(Locale.ROOT);

        List<Supplier<Board.Row>> rows = new ArrayList<>();
        Set<String> ofSystem = new HashSet<>();
        List<Feed> feeds = snapshot.feeds().all().stream()
                .sorted(Comparator.comparing((Feed feed) -> feed.key().source()).thenComparing(Feed::id))
                .toList();
        for (Feed feed : feeds) {
            for (String target : feed.targets().keySet()) {
                if (query.system() == null
                        || List.of(feed.key().source(), target).contains(query.system())) {
                    ofSystem.add(feed.id());
                    if (feed.id().toLowerCase(Locale.ROOT).contains(text)) {
                        rows.add(() -> row(feed, target, dates));
                    }
                }
            }
        }
        Set<String> followers = Set.copyOf(snapshot.jobs().followersOf(ofSystem));
        snapshot.jobs().all().stream()
                .filter(job -> job.id().toLowerCase(Locale.ROOT).contains(text) && followers.contains(job.id()))
                .forEach(job -> rows.add(() -> row(job, dates)));

        Predicate<Board.Row> hasStatus = row -> row.cells().stream()
                .anyMatch(cell -> cell != null && query.statuses().contains(cell.status()));
        rows.removeIf(row -> !query.statuses().isEmpty() && !hasStatus.test(row.get()));
        return new Board(
                dates,
                rows.stream()
                        .skip(Math.max(query.offset(), 0))
                        .limit(Math.max(query.limit(), 0))
                        .map(Supplier::get)
                        .toList(),
                rows.size());
    }

    private LocalDate lastDate() {
        LocalDate tonight = snapshot.feeds().all().stream()
                .map(feed -> snapshot.nightOf(feed.policy()))
                .max(Comparator.naturalOrder())
                .orElse(snapshot.nightOf(null));
        return snapshot.tx()
                .files()
                .newestDateUntil(LocalDate.now(snapshot.clock()))
                .filter(tonight::isBefore)
                .orElse(tonight);
    }

    /** A gap in a backfill shows too: once a file has come, every later date of the calendar is drawn. */
    private Board.Row row(Feed feed, String target, List<LocalDate> dates) {
        Subject subject = Subject.of(feed.key());
        List<@Nullable StatusItem> cells = new ArrayList<>();
        boolean begun = false;
        for (LocalDate date : dates) {
            List<FileSummary> came = snapshot.files(feed.key(), target, date);
            begun |= !came.isEmpty();
            boolean drawn = !came.isEmpty()
                    || (feed.schedule().has(date) && (begun || snapshot.expects(subject, feed.policy(), date)));
            cells.add(drawn ? snapshot.item(feed, target, date, came) : null);
        }
        return new Board.Row(feed.id(), false, feed.key().source(), target, snapshot.isPaused(subject), cells);
    }

    private Board.Row row(Job job, List<LocalDate> dates) {
        Subject subject = Subject.ofJob(job.id());
        List<@Nullable StatusItem> cells = new ArrayList<>();
        boolean begun = false;
        for (LocalDate date : dates) {
            begun |= snapshot.latestRun(job.id(), date).isPresent();
            boolean drawn = snapshot.latestRun(job.id(), date).isPresent()
                    || (snapshot.jobs().hasDate(job.id(), date)
                            && (begun || snapshot.expects(subject, job.policy(), date)));
            cells.add(drawn ? snapshot.item(job, date) : null);
        }
        return new Board.Row(job.id(), true, null, null, snapshot.isPaused(subject), cells);
    }
}
