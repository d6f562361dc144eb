package io.batchgate.gateway.pipeline.loading;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.FeedLoad;
import io.batchgate.gateway.config.Job;
import io.batchgate.gateway.ledger.JobRun;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.TableWriters;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.ledger.status.JobInputs;
import io.batchgate.gateway.ledger.status.StatusSnapshot;
import io.batchgate.gateway.pipeline.steps.StepPlans;
import io.batchgate.naming.FilePath;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The rule that keeps a job and a {@code replace} or {@code upsert} table on the same business date: later loads wait for
 * a run that is about to read the table, and a run does not start on a table that has moved on.
 */
public record JobBarrier(StatusSnapshot snapshot) {
    /** A job that is to read a table as of a date. */
    record Reader(String job, LocalDate date) {}

    /** The table of a feed that the job follows, if it shows a later date than this one. */
    public Optional<String> tableMovedPast(Job job, LocalDate date) {
        return followedLoads(job)
                .filter(load -> shown(load).filter(date::isBefore).isPresent())
                .map(load -> load.settings().tableKey())
                .findFirst();
    }

    /** Whether a load is at work on such a table, so that nobody knows which date it is about to show. */
    public boolean isBeingLoaded(Job job) {
        return followedLoads(job)
                .flatMap(load -> datedLoads(load).stream())
                .anyMatch(load -> snapshot.tx()
                        .loadSteps()
                        .isRunning(Subject.of(load.feed().key())));
    }

    /** The reader of the earliest date that a load's table has yet to show, or shows now. */
    Optional<Reader> firstReader(FeedLoad own) {
        SortedSet<Reader> readers =
                new TreeSet<>(Comparator.comparing(Reader::date).thenComparing(Reader::job));
        for (FeedLoad load : snapshot.feeds().sharingTable(own.settings())) {
            List<String> jobs = snapshot.jobs().followersOf(List.of(load.feed().id()));
            if (!jobs.isEmpty() && !datedLoads(load).isEmpty()) {
                LocalDate first = shown(load).orElse(Chain.FIRST_DATE);
                List<LocalDate> loading = snapshot.tx().loadSteps().datesUnderWay(load.key(), first);
                for (String job : jobs) {
                    Stream.of(
                                    Stream.of(first),
                                    loading.stream(),
                                    snapshot.tx().jobRuns().underWay(job, first).stream()
                                            .map(JobRun::date),
                                    snapshot.tx().jobRuns().datesToLookAt(job).stream())
                            .flatMap(Function.identity())
                            .filter(date -> !date.isBefore(first))
                            .forEach(date -> readers.add(new Reader(job, date)));
                }
            }
        }
        return readers.stream()
                .filter(reader ->
                        isAboutToRun(snapshot.jobs().byId(reader.job()).orElseThrow(), reader.date(), own))
                .findFirst();
    }

    /** Whether a path's step has to wait for a reader: it is of a later date, or may take the table back to an earlier one. */
    boolean mustWait(FilePath path, Reader reader) {
        return path.folder().date().isAfter(reader.date())
                || (isRunning(reader.job(), reader.date())
                        && snapshot.tx().loadSteps().mayTakeOut(Subject.of(path.feed())));
    }

    private boolean isAboutToRun(Job job, LocalDate date, FeedLoad own) {
        Subject subject = Subject.ofJob(job.id());
        if (isRunning(job.id(), date)) {
            return true;
        }
        if (!snapshot.jobs().hasDate(job.id(), date)
                || snapshot.isPaused(subject)
                || snapshot.isSkipped(subject, date)) {
            return false;
        }
        JobInputs inputs = snapshot.inputs(job, date);
        if (!inputs.areReady()) {
            return inputs.awaited().stream()
                    .allMatch(id -> snapshot.feeds()
                            .byId(id)
                            .map(feed -> isOnItsWay(feed, date, own))
                            .orElseGet(
                                    () -> isAboutToRun(snapshot.jobs().byId(id).orElseThrow(), date, own)));
        }
        // A job that was added later is ready for past dates, and still does not run for them.
        return runs(job.id(), date).findAny().isPresent()
                || (snapshot.tx().jobRuns().datesToLookAt(job.id()).contains(date)
                        && snapshot.latestRun(job.id(), date)
                                .map(inputs::needAnotherRun)
                                .orElse(true));
    }

    /** Whether a feed's files of a date have come, and need only a worker. A load that retries in this database will work now. */
    private boolean isOnItsWay(Feed feed, LocalDate date, FeedLoad own) {
        List<TrackedFile> files = feed.targets().keySet().stream()
                .filter(target -> feed.loads().isEmpty()
                        || requireNonNull(feed.targets().get(target)).load() != null)
                .flatMap(target -> snapshot.tx().files().of(feed.key(), target, date).stream())
                .toList();
        // A check has a message once the gateway has had a fault with it.
        boolean checking = files.stream()
                .anyMatch(file -> snapshot.tx()
                        .lifecycle()
                        .firstChecking(file.id())
                        .filter(version -> version.message() == null)
                        .isPresent());
        List<Step> open = files.stream()
                .flatMap(file -> snapshot.tx().steps().of(file.id()).stream())
                .filter(step -> step.current() && !step.state().isOver())
                .toList();
        return (checking || !open.isEmpty())
                && !snapshot.isPaused(Subject.of(feed.key()))
                && open.stream()
                        .allMatch(step -> step.state() != Step.State.HELD
                                && step.state() != Step.State.FAILED
                                && (step.failures() == 0 || step.pool().equals(StepPlans.loadPool(own.settings()))));
    }

    private boolean isRunning(String job, LocalDate date) {
        return runs(job, date).anyMatch(run -> run.state() == Step.State.RUNNING);
    }

    private Stream<JobRun> runs(String job, LocalDate date) {
        return snapshot.tx().jobRuns().underWay(job, date).stream()
                .filter(run -> run.date().equals(date));
    }

    private Stream<FeedLoad> followedLoads(Job job) {
        return job.after().stream()
                .flatMap(id -> snapshot.feeds().byId(id).stream())
                .flatMap(feed -> feed.loads().stream());
    }

    /** The loads that decide which date a load's rows show. None if those rows keep all dates. */
    private List<FeedLoad> datedLoads(FeedLoad load) {
        List<FeedLoad> loads = snapshot.feeds().sharingTable(load.settings()).stream()
                .filter(other ->
                        other.rules().mode().isOrdered() && other.rules().overlaps(load.rules()))
                .toList();
        return loads.stream().anyMatch(other -> other.rules().mode().ownsTable()) ? loads : List.of();
    }

    private Optional<LocalDate> shown(FeedLoad load) {
        return datedLoads(load).stream()
                .flatMap(other ->
                        snapshot.tx().tableWriters().find(other.key()).map(TableWriters.Writer::shown).stream())
                .max(Comparator.naturalOrder());
    }
}
