package io.batchgate.gateway.ledger.status;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.Catalog;
import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.Feeds;
import io.batchgate.gateway.config.Job;
import io.batchgate.gateway.config.Jobs;
import io.batchgate.gateway.config.RelativeTime;
import io.batchgate.gateway.config.ServicePolicy;
import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.ledger.FileSummary;
import io.batchgate.gateway.ledger.JobRun;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.model.Status;
import io.batchgate.gateway.ledger.model.StatusItem;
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
public final class StatusSnapshot {
    /** The deadline by which a feed or job that has none is given to a night. */
    private static final RelativeTime USUAL_DUE = new RelativeTime(1, LocalTime.of(6, 0));

    private final LedgerTransaction tx;
    private final Catalog catalog;
    private final Clock clock;
    private final Deadlines deadlines;
    private final FileStatus standing;
    private final Set<Subject> paused;
    private final Map<LocalDate, Set<Subject>> skipped = new HashMap<>();
    private final Map<LocalDate, Map<Subject, List<FileSummary>>> files = new HashMap<>();
    private final Map<Long, Boolean> outdated = new HashMap<>();
    private final Map<String, Subject> subjects = new HashMap<>();
    private final Map<LocalDate, Map<String, JobRun>> runs = new HashMap<>();

    public StatusSnapshot(LedgerTransaction tx, Settings settings, Clock clock) {
        this.tx = tx;
        this.catalog = Catalog.of(settings);
        this.clock = clock;
        this.deadlines = new Deadlines(tx, clock);
        this.standing = new FileStatus(tx, clock.getZone());
        this.paused = tx.overrides().paused();
    }

    public LedgerTransaction tx() {
        return tx;
    }

    public Catalog catalog() {
        return catalog;
    }

    public Feeds feeds() {
        return catalog.feeds();
    }

    public Jobs jobs() {
        return catalog.jobs();
    }

    public Clock clock() {
        return clock;
    }

    public Instant now() {
        return deadlines.now();
    }

    public Deadlines deadlines() {
        return deadlines;
    }

    public FileStatus standing() {
        return standing;
    }

    public boolean isPaused(Subject subject) {
        return paused.contains(subject);
    }

    /** The business date whose deadline is nearest: from twelve hours before it, until twelve hours after. */
    public LocalDate nightOf(@Nullable ServicePolicy policy) {
        RelativeTime due = policy == null || policy.due() == null ? USUAL_DUE : policy.due();
        return due.lastPassed(now().plus(Duration.ofHours(12)), clock.getZone());
    }

    /** Whether a date with nothing counts as missing. With no {@code since}, the night in which it was added does. */
    public boolean expects(Subject subject, ServicePolicy policy, LocalDate date) {
        return !date.isBefore(deadlines.since(subject, policy).minusDays(policy.since() == null ? 1 : 0));
    }

    /** A target's files of a date, out of one query for all feeds. */
    public List<FileSummary> filesOn(Subject feed, String target, LocalDate date) {
        List<FileSummary> all = filesOn(date).getOrDefault(feed, List.of());
        // A wide board asks 60,000 times, and nearly always finds one file.
        if (all.size() == 1 && all.get(0).target().equals(target)) {
            return all;
        }
        return all.stream().filter(file -> file.target().equals(target)).toList();
    }

    /** The same, by a query of their own. */
    public List<FileSummary> filesOf(Feed feed, String target, LocalDate date) {
        return tx.summaries().of(feed.key(), target, date).stream()
                .map(standing::refresh)
                .toList();
    }

    /** The most urgent of these files, or what is missing. A path that came to nothing hides no other. */
    public StatusItem item(Feed feed, String target, LocalDate date, List<FileSummary> came) {
        Subject subject = Subject.of(feed.key());
        FileSummary worst = came.stream()
                .min(Comparator.comparing((FileSummary file) -> file.status() == Status.EXPECTED)
                        .thenComparing(file -> requireNonNull(file.status())))
                .orElse(null);
        Status status = worst == null ? Status.EXPECTED : requireNonNull(worst.status());
        if (status == Status.DONE
                && (came.size() > 1 || isBatch(came.get(0).path()))
                && !JobInputs.areDone(tx, subject, date, tx.files().of(feed.key(), target, date))) {
            // A batch is missing.
            status = Status.WAITING;
        }
        if (status == Status.EXPECTED
                && feed.extract() != null
                && run(feed.id(), date).map(FileStatus::statusOf).equals(Optional.of(Status.RETRYING))) {
            status = Status.RETRYING;
        }
        // Skipping a date is also how an operator gives up on what its sender never mended.
        if ((status == Status.EXPECTED || status == Status.REJECTED || status == Status.WAITING)
                && isSkipped(subject, date)) {
            status = Status.SKIPPED;
        }
        Instant due = feed.schedule().has(date) ? deadlines.due(subject, feed.policy(), date) : null;
        boolean overdue = !status.isOver() && deadlines.hasPassed(due);
        return new StatusItem(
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

    public Optional<JobRun> run(Job job, LocalDate date) {
        return run(job.id(), date);
    }

    /** A job, or a feed with each of its targets. */
    public Stream<StatusItem> items(String id, LocalDate date) {
        return feeds().byId(id)
                .map(feed -> feed.targets().keySet().stream()
                        .map(target -> item(feed, target, date, filesOn(Subject.of(feed.key()), target, date))))
                .orElseGet(() -> Stream.of(item(jobs().byId(id).orElseThrow(), date)));
    }

    public StatusItem item(Job job, LocalDate date) {
        Subject subject = Subject.ofJob(job.id());
        Optional<JobRun> run = run(job, date);
        Status status = isSkipped(subject, date)
                ? Status.SKIPPED
                : run.map(FileStatus::statusOf).orElse(Status.EXPECTED);
        if (status == Status.DONE && isOutdated(job, run.orElseThrow())) {
            status = Status.EXPECTED;
        }
        if (isPaused(subject)
                && run.filter(waiting -> waiting.state() == Step.State.PENDING).isPresent()) {
            status = Status.EXPECTED;
        }
        Instant due = jobs().hasDate(job.id(), date) ? deadlines.due(subject, job.policy(), date) : null;
        boolean overdue = !status.isOver() && deadlines.hasPassed(due);
        return new StatusItem(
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
    public List<String> followersOf(String id) {
        Set<String> found = new LinkedHashSet<>();
        for (Deque<String> open = new ArrayDeque<>(List.of(id)); !open.isEmpty(); ) {
            String next = open.removeFirst();
            jobs().all().stream()
                    .filter(job -> job.after().contains(next) && found.add(job.id()))
                    .forEach(job -> open.add(job.id()));
        }
        return List.copyOf(found);
    }

    private Map<Subject, List<FileSummary>> filesOn(LocalDate date) {
        return files.computeIfAbsent(
                date,
                unread -> tx.summaries().on(date).stream()
                        .map(standing::refresh)
                        .collect(Collectors.groupingBy(FileSummary::subject)));
    }

    private Optional<JobRun> run(String id, LocalDate date) {
        return Optional.ofNullable(runs.computeIfAbsent(
                        date,
                        unread -> tx.jobRuns().on(date).stream()
                                .collect(Collectors.toMap(JobRun::job, Function.identity(), (older, newer) -> newer)))
                .get(id));
    }

    /** The exact answer takes several queries for each input, so it is sought only where one of them is not done. */
    private boolean isOutdated(Job job, JobRun done) {
        Boolean known = outdated.get(done.id());
        if (known == null) {
            known = job.after().stream().anyMatch(id -> isUnsettled(id, done.date()))
                    && JobInputs.of(tx, feeds(), jobs(), job, done.date()).outdate(done);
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
        return skipped.computeIfAbsent(date, tx.overrides()::skippedOn).contains(subject);
    }
}
