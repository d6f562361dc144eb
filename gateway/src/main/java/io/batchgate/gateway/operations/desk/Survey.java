package io.batchgate.gateway.operations.desk;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.deadlines.Deadlines;
import io.batchgate.gateway.deadlines.Standing;
import io.batchgate.gateway.jobs.Inputs;
import io.batchgate.gateway.ledger.Books;
import io.batchgate.gateway.ledger.Glance;
import io.batchgate.gateway.ledger.JobRun;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.operations.Catalog;
import io.batchgate.gateway.settings.Care;
import io.batchgate.gateway.settings.Feed;
import io.batchgate.gateway.settings.Feeds;
import io.batchgate.gateway.settings.Job;
import io.batchgate.gateway.settings.Jobs;
import io.batchgate.gateway.settings.Moment;
import io.batchgate.gateway.settings.Settings;
import io.batchgate.gateway.terms.Status;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How feeds and jobs stand, as of one moment of the ledger. It reads each business date once, and only if asked. */
final class Survey {
    /** The deadline by which a feed or job that has none is given to a night. */
    private static final Moment USUAL_DUE = new Moment(1, LocalTime.of(6, 0));

    private final Books books;
    private final Catalog catalog;
    private final Clock clock;
    private final Deadlines deadlines;
    private final Standing standing;
    private final Set<Subject> paused;
    private final Map<LocalDate, Set<Subject>> skipped = new HashMap<>();
    private final Map<LocalDate, Map<Subject, List<Glance>>> files = new HashMap<>();
    private final Map<Long, Boolean> outdated = new HashMap<>();
    private final Map<String, Subject> subjects = new HashMap<>();
    private final Map<LocalDate, Map<String, JobRun>> runs = new HashMap<>();

    Survey(Books books, Settings settings, Clock clock) {
        this.books = books;
        this.catalog = Catalog.of(settings);
        this.clock = clock;
        this.deadlines = new Deadlines(books, clock);
        this.standing = new Standing(books, clock.getZone());
        this.paused = books.marks().paused();
    }

    Books books() {
        return books;
    }

    Catalog catalog() {
        return catalog;
    }

    Feeds feeds() {
        return catalog.feeds();
    }

    Jobs jobs() {
        return catalog.jobs();
    }

    Clock clock() {
        return clock;
    }

    Instant now() {
        return deadlines.now();
    }

    Deadlines deadlines() {
        return deadlines;
    }

    Standing standing() {
        return standing;
    }

    boolean isPaused(Subject subject) {
        return paused.contains(subject);
    }

    /** The business date whose deadline is nearest: from twelve hours before it, until twelve hours after. */
    LocalDate nightOf(@Nullable Care care) {
        Moment due = care == null || care.due() == null ? USUAL_DUE : care.due();
        return due.lastPassed(now().plus(Duration.ofHours(12)), clock.getZone());
    }

    /** Whether a date with nothing counts as missing. With no {@code since}, the night in which it was added does. */
    boolean expects(Subject subject, Care care, LocalDate date) {
        return !date.isBefore(deadlines.since(subject, care).minusDays(care.since() == null ? 1 : 0));
    }

    /** A target's files of a date, out of one query for all feeds. */
    List<Glance> filesOn(Subject feed, String target, LocalDate date) {
        List<Glance> all = filesOn(date).getOrDefault(feed, List.of());
        // A wide board asks 60,000 times, and nearly always finds one file.
        if (all.size() == 1 && all.get(0).target().equals(target)) {
            return all;
        }
        return all.stream().filter(file -> file.target().equals(target)).toList();
    }

    /** The same, by a query of their own. */
    List<Glance> filesOf(Feed feed, String target, LocalDate date) {
        return books.glances().of(feed.key(), target, date).stream()
                .map(standing::refresh)
                .toList();
    }

    /** The most urgent of these files, or what is missing. A path that came to nothing hides no other. */
    Item item(Feed feed, String target, LocalDate date, List<Glance> came) {
        Subject subject = Subject.of(feed.key());
        Glance worst = came.stream()
                .min(Comparator.comparing((Glance file) -> file.status() == Status.EXPECTED)
                        .thenComparing(file -> requireNonNull(file.status())))
                .orElse(null);
        Status status = worst == null ? Status.EXPECTED : requireNonNull(worst.status());
        if (status == Status.DONE
                && (came.size() > 1 || isBatch(came.get(0).path()))
                && !Inputs.areDone(books, subject, date, books.files().of(feed.key(), target, date))) {
            // A batch is missing.
            status = Status.WAITING;
        }
        if (status == Status.EXPECTED
                && feed.extract() != null
                && run(feed.id(), date).map(Standing::statusOf).equals(Optional.of(Status.RETRYING))) {
            status = Status.RETRYING;
        }
        // Skipping a date is also how an operator gives up on what its sender never mended.
        if ((status == Status.EXPECTED || status == Status.REJECTED || status == Status.WAITING)
                && isSkipped(subject, date)) {
            status = Status.SKIPPED;
        }
        Instant due = feed.schedule().has(date) ? deadlines.due(subject, feed.care(), date) : null;
        boolean overdue = !status.isOver() && deadlines.hasPassed(due);
        return new Item(
                feed.id(),
                false,
                feed.key().source(),
                target,
                date,
                worst == null ? feed.expectedPath(date, target).toString() : worst.path(),
                overdue && status == Status.EXPECTED ? Status.LATE : status,
                worst == null || status == Status.EXPECTED ? null : worst.since(),
                due,
                overdue,
                isPaused(subject));
    }

    Optional<JobRun> run(Job job, LocalDate date) {
        return run(job.id(), date);
    }

    /** A job, or a feed with each of its targets. */
    Stream<Item> items(String id, LocalDate date) {
        return feeds().byId(id)
                .map(feed -> feed.targets().keySet().stream()
                        .map(target -> item(feed, target, date, filesOn(Subject.of(feed.key()), target, date))))
                .orElseGet(() -> Stream.of(item(jobs().byId(id).orElseThrow(), date)));
    }

    Item item(Job job, LocalDate date) {
        Subject subject = Subject.ofJob(job.id());
        Optional<JobRun> run = run(job, date);
        Status status = isSkipped(subject, date)
                ? Status.SKIPPED
                : run.map(Standing::statusOf).orElse(Status.EXPECTED);
        if (status == Status.DONE && isOutdated(job, run.orElseThrow())) {
            status = Status.EXPECTED;
        }
        if (isPaused(subject)
                && run.filter(waiting -> waiting.state() == Step.State.PENDING).isPresent()) {
            status = Status.EXPECTED;
        }
        Instant due = jobs().hasDate(job.id(), date) ? deadlines.due(subject, job.care(), date) : null;
        boolean overdue = !status.isOver() && deadlines.hasPassed(due);
        return new Item(
                job.id(),
                true,
                null,
                null,
                date,
                null,
                overdue && status == Status.EXPECTED ? Status.LATE : status,
                run.map(JobRun::changed).orElse(null),
                due,
                overdue,
                isPaused(subject));
    }

    /** The jobs that follow a feed or job, directly or not. */
    List<String> followersOf(String id) {
        Set<String> found = new LinkedHashSet<>();
        for (Deque<String> open = new ArrayDeque<>(List.of(id)); !open.isEmpty(); ) {
            String next = open.removeFirst();
            jobs().all().stream()
                    .filter(job -> job.after().contains(next) && found.add(job.id()))
                    .forEach(job -> open.add(job.id()));
        }
        return List.copyOf(found);
    }

    private Map<Subject, List<Glance>> filesOn(LocalDate date) {
        return files.computeIfAbsent(
                date,
                unread -> books.glances().on(date).stream()
                        .map(standing::refresh)
                        .collect(Collectors.groupingBy(Glance::subject)));
    }

    private Optional<JobRun> run(String id, LocalDate date) {
        return Optional.ofNullable(runs.computeIfAbsent(
                        date,
                        unread -> books.jobRuns().on(date).stream()
                                .collect(Collectors.toMap(JobRun::job, Function.identity(), (older, newer) -> newer)))
                .get(id));
    }

    /** The exact answer takes several queries for each input, so it is sought only where one of them is not done. */
    private boolean isOutdated(Job job, JobRun done) {
        Boolean known = outdated.get(done.id());
        if (known == null) {
            known = job.after().stream().anyMatch(id -> isUnsettled(id, done.date()))
                    && catalog.inputs(books, job, done.date()).outdate(done);
            outdated.put(done.id(), known);
        }
        return known;
    }

    private boolean isUnsettled(String id, LocalDate date) {
        Optional<Job> job = jobs().byId(id);
        if (job.isPresent()) {
            return run(id, date)
                    .filter(run -> run.state() != Step.State.DONE || isOutdated(job.get(), run))
                    .isPresent();
        }
        Subject feed = subjects.computeIfAbsent(id, catalog::subject);
        return filesOn(date).getOrDefault(feed, List.of()).stream().anyMatch(file -> file.status() != Status.DONE);
    }

    /** Only a batch's name has a digit before its ending. */
    private static boolean isBatch(String path) {
        return Character.isDigit(path.charAt(path.lastIndexOf('.') - 1));
    }

    private boolean isSkipped(Subject subject, LocalDate date) {
        return skipped.computeIfAbsent(date, books.marks()::skippedOn).contains(subject);
    }
}
