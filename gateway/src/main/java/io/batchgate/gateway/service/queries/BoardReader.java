package io.batchgate.gateway.service.queries;

import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.FeedGroup;
import io.batchgate.gateway.config.Job;
import io.batchgate.gateway.ledger.FileSummary;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.model.StatusItem;
import io.batchgate.gateway.ledger.status.GroupStatus;
import io.batchgate.gateway.ledger.status.StatusSnapshot;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Draws the board from the calendars, and fills in what the ledger has. */
public record BoardReader(StatusSnapshot snapshot) {
    /** A feed's row before it is drawn. It has no {@code sender} if it stands for all. */
    private record Line(FeedGroup group, @Nullable Feed sender, String target) {
        @Nullable
        String source() {
            return sender == null ? null : sender.key().source();
        }
    }

    public Board read(Board.Query query) {
        LocalDate last = query.until() == null ? lastDate() : query.until();
        int days = Math.max(1, Math.min(query.days(), Board.MOST_DAYS));
        List<LocalDate> dates =
                last.minusDays(days - 1L).datesUntil(last.plusDays(1)).toList();
        String text = query.text().strip().toLowerCase(Locale.ROOT);

        List<Supplier<Board.Row>> rows = new ArrayList<>();
        Set<String> ofSystem = new HashSet<>();
        List<Line> lines = snapshot.feeds().groups().stream()
                .filter(group -> query.feed() == null || group.id().equals(query.feed()))
                .flatMap(group -> group.targets().stream().flatMap(target -> lines(group, target, query)))
                .sorted(Comparator.comparing(Line::source, Comparator.nullsFirst(Comparator.naturalOrder()))
                        .thenComparing(line -> line.group().id()))
                .toList();
        for (Line line : lines) {
            ofSystem.add(line.group().id());
            if (line.group().id().toLowerCase(Locale.ROOT).contains(text)
                    || (query.feed() != null
                            && String.valueOf(line.source())
                                    .toLowerCase(Locale.ROOT)
                                    .contains(text))) {
                rows.add(() -> line.sender() == null
                        ? row(line.group(), line.target(), dates)
                        : row(line.group(), line.sender(), line.target(), dates));
            }
        }
        Set<String> followers = Set.copyOf(snapshot.jobs().followersOf(ofSystem));
        snapshot.jobs().all().stream()
                .filter(job -> job.id().toLowerCase(Locale.ROOT).contains(text)
                        && ((query.system() == null && query.feed() == null) || followers.contains(job.id())))
                .forEach(job -> rows.add(() -> row(job, dates)));

        Predicate<Board.Row> hasStatus = row -> row.cells().stream()
                .anyMatch(cell -> cell != null
                        && !Collections.disjoint(
                                query.statuses(),
                                cell.senders() == null
                                        ? Set.of(cell.status())
                                        : cell.senders().counts().keySet()));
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

    private static Stream<Line> lines(FeedGroup group, String target, Board.Query query) {
        if (query.system() != null && !query.system().equals(target)) {
            return group.sender(query.system()).map(sender -> new Line(group, sender, target)).stream();
        }
        return group.hasManySenders() && query.feed() == null
                ? Stream.of(new Line(group, null, target))
                : group.senders().stream().map(sender -> new Line(group, sender, target));
    }

    private LocalDate lastDate() {
        LocalDate tonight = snapshot.feeds().groups().stream()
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
    private Board.Row row(FeedGroup group, Feed feed, String target, List<LocalDate> dates) {
        Subject subject = Subject.of(feed.key());
        List<@Nullable StatusItem> cells = new ArrayList<>();
        boolean begun = false;
        for (LocalDate date : dates) {
            List<FileSummary> came = snapshot.files(feed.key(), target, date);
            begun |= !came.isEmpty();
            boolean drawn = !came.isEmpty()
                    || (feed.schedule().has(date)
                            && snapshot.deadlines().hasJoined(subject, date)
                            && (begun || snapshot.expects(subject, feed.policy(), date)));
            cells.add(drawn ? snapshot.item(feed, target, date, came) : null);
        }
        return new Board.Row(
                feed.id(),
                false,
                feed.key().source(),
                target,
                group.hasManySenders() ? group.senders().size() : null,
                snapshot.isPaused(subject),
                cells);
    }

    private Board.Row row(FeedGroup group, String target, List<LocalDate> dates) {
        List<@Nullable StatusItem> cells = new ArrayList<>();
        boolean begun = false;
        for (LocalDate date : dates) {
            GroupStatus status = snapshot.group(group, date);
            boolean came = status.hasFiles(target);
            begun |= came;
            cells.add(came || (status.isScheduled() && (begun || status.isExpected())) ? status.item(target) : null);
        }
        return new Board.Row(group.id(), false, null, target, group.senders().size(), snapshot.isPaused(group), cells);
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
        return new Board.Row(job.id(), true, null, null, null, snapshot.isPaused(subject), cells);
    }
}
