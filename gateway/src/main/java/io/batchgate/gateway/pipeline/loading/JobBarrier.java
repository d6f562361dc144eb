package io.batchgate.gateway.pipeline.loading;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import io.batchgate.gateway.config.ExtractSource;
import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.FeedGroup;
import io.batchgate.gateway.config.FeedLoad;
import io.batchgate.gateway.config.Job;
import io.batchgate.gateway.ledger.DeferredRuns;
import io.batchgate.gateway.ledger.JobRun;
import io.batchgate.gateway.ledger.JobRuns;
import io.batchgate.gateway.ledger.LoadSteps;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.TableWriters;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.ledger.status.ExtractInputs;
import io.batchgate.gateway.ledger.status.GroupStatus;
import io.batchgate.gateway.ledger.status.JobInputs;
import io.batchgate.gateway.ledger.status.JobOrder;
import io.batchgate.gateway.ledger.status.StatusSnapshot;
import io.batchgate.gateway.pipeline.steps.StepPlans;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.Parts;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The rule that keeps a job and a {@code replace} or {@code upsert} table on the same business date: later loads wait for
 * a run that is about to read the table, and a run does not start on a table that has moved on.
 */
public final class JobBarrier {
    private final StatusSnapshot snapshot;

    /** By feed id and target, the date that each sender shows in each slot. */
    private final Table<String, String, Table<String, Integer, LocalDate>> shownDates = HashBasedTable.create();

    public JobBarrier(StatusSnapshot snapshot) {
        this.snapshot = snapshot;
    }

    /** A job that is to read a table as of a date, which is the last day of its period. */
    record Reader(String job, LocalDate date) {}

    /** The table of a feed that the job follows, if it shows a later date than this one. */
    public Optional<String> tableMovedPast(Job job, LocalDate date) {
        return followedLoads(job)
                .filter(load -> shown(datedLoads(load)).filter(date::isBefore).isPresent())
                .map(load -> load.settings().tableKey())
                .findFirst();
    }

    /** Whether a load's rows show one date, and not all that have come. */
    public boolean showsOneDate(FeedLoad load) {
        return !datedLoads(load).isEmpty();
    }

    /** Whether a load is at work on such a table, so that nobody knows which date it is about to show. */
    public boolean isBeingLoaded(Job job) {
        Set<Subject> running = snapshot.tx().loadSteps().running();
        return !running.isEmpty()
                && followedLoads(job)
                        .flatMap(load -> datedLoads(load).stream())
                        .anyMatch(
                                load -> running.contains(Subject.of(load.feed().key())));
    }

    /** The reader of the earliest date that a load's table has yet to show, or shows now. */
    Optional<Reader> firstReader(FeedLoad own) {
        SortedSet<Reader> readers =
                new TreeSet<>(Comparator.comparing(Reader::date).thenComparing(Reader::job));
        Map<String, List<FeedLoad>> byFeed = snapshot.feeds().sharingTable(own.settings()).stream()
                .collect(Collectors.groupingBy(load -> load.feed().id()));
        for (List<FeedLoad> loads : byFeed.values()) {
            Feed feed = loads.get(0).feed();
            List<String> jobs = snapshot.jobs().followersOf(List.of(feed.id()));
            SortedSet<LocalDate> shown = loads.stream()
                    .filter(load -> !jobs.isEmpty())
                    .map(this::datedLoads)
                    .filter(dated -> !dated.isEmpty())
                    .map(dated -> shown(dated).orElse(Chain.FIRST_DATE))
                    .collect(Collectors.toCollection(TreeSet::new));
            if (!shown.isEmpty()) {
                LocalDate first = shown.first();
                List<LocalDate> loading = snapshot.tx().loadSteps().datesUnderWay(feed.key());
                for (String id : jobs) {
                    Job job = snapshot.jobs().runnable(id).orElseThrow();
                    Stream.of(
                                    shown.stream(),
                                    loading.stream(),
                                    snapshot.tx().jobRuns().underWay(id, first).stream()
                                            .map(JobRun::date),
                                    datesToLookAt(job))
                            .flatMap(Function.identity())
                            .map(job::periodEnd)
                            .filter(date -> !date.isBefore(first))
                            .forEach(date -> readers.add(new Reader(id, date)));
                }
            }
        }
        return readers.stream()
                .filter(reader ->
                        isAboutToRun(snapshot.jobs().runnable(reader.job()).orElseThrow(), reader.date(), own))
                .findFirst();
    }

    /** Whether a path's step has to wait for a reader: it is of a later date, or may take the table back to an earlier one. */
    boolean mustWait(FilePath path, Reader reader) {
        return path.folder().date().isAfter(reader.date())
                || (isRunning(reader.job(), reader.date())
                        && snapshot.tx().loadSteps().mayTakeOut(Subject.of(path.feed())));
    }

    /** What a load that waits for this reader says. */
    Message describe(Reader reader) {
        Job job = snapshot.jobs().runnable(reader.job()).orElseThrow();
        String date = Parts.format(reader.date());
        return awaitedTime(job, reader.date())
                .or(() -> snapshot.feeds()
                        .extracting(job.id())
                        .flatMap(feed -> new ExtractInputs(snapshot).describeTime(feed, reader.date())))
                .map(time -> Message.of("pipeline.awaits-job-time", job.id(), date, time))
                .orElse(Message.of("pipeline.awaits-job", job.id(), date));
    }

    /** It follows a job that runs in order back to the date that is next. That may be far, so it does not recurse. */
    private boolean isAboutToRun(Job job, LocalDate last, FeedLoad own) {
        Subject subject = Subject.ofRun(snapshot.feeds(), job.id());
        LocalDate date = last;
        while (!isRunning(job.id(), date)) {
            if (!snapshot.jobs().hasDate(job.id(), date)
                    || snapshot.isPaused(subject)
                    || snapshot.isSkipped(subject, date)
                    || !JobInputs.findMissing(snapshot, job, date).allMatch(input -> isOnItsWay(input, own))) {
                return false;
            }
            JobInputs inputs = snapshot.inputs(job, date);
            List<LocalDate> earlier = inputs.missingDates().get(job.id());
            if (earlier == null) {
                // A job that was added later is ready for past dates, and still does not run for them.
                return !inputs.areReady()
                        || runs(job.id(), date).findAny().isPresent()
                        || new ExtractInputs(snapshot).awaitsItsTime(job.id(), date, own)
                        || (datesToLookAt(job).anyMatch(date::equals)
                                && snapshot.latestRun(job.id(), date)
                                        .map(inputs::needAnotherRun)
                                        .orElse(true));
            }
            date = earlier.get(0);
        }
        return true;
    }

    /** The dates at which a job is about to look, or will look at its time. */
    private Stream<LocalDate> datesToLookAt(Job job) {
        JobRuns runs = snapshot.tx().jobRuns();
        return Stream.concat(
                runs.datesToLookAt(job.id()).stream().distinct().flatMap(new JobOrder(snapshot, job)::affectedBy),
                job.at() == null ? Stream.empty() : runs.deferred().dates(job.id(), DeferredRuns.Reason.TIME).stream());
    }

    /** A job that waits for its time is a missing input. If it reads the table too, it is a reader itself. */
    private boolean isOnItsWay(JobInputs.Input input, FeedLoad own) {
        return snapshot.feeds()
                .byId(input.id())
                .map(feed -> isOnItsWay(feed, input.date(), own))
                .orElseGet(() -> {
                    Job job = snapshot.jobs().byId(input.id()).orElseThrow();
                    return awaitedTime(job, input.date()).isEmpty() && isAboutToRun(job, input.date(), own);
                });
    }

    private Optional<String> awaitedTime(Job job, LocalDate date) {
        return job.at() == null || runs(job.id(), date).findAny().isPresent()
                ? Optional.empty()
                : snapshot.inputs(job, date).describeTime(snapshot.clock().getZone());
    }

    /** Whether a feed's files of a date have all come, and need only a worker. A load that retries in this database will work now. */
    private boolean isOnItsWay(FeedGroup feed, LocalDate date, FeedLoad own) {
        GroupStatus status = snapshot.group(feed, date);
        List<String> targets = status.inputTargets();
        Map<String, Boolean> stopped =
                snapshot
                        .tx()
                        .loadSteps()
                        .openWork(feed.first().key(), date, StepPlans.loadPool(own.settings()))
                        .stream()
                        .filter(work -> targets.contains(work.target()))
                        .collect(Collectors.toMap(
                                LoadSteps.OpenWork::source, LoadSteps.OpenWork::stopped, Boolean::logicalOr));
        return feed.senders().stream()
                .allMatch(sender -> (!stopped.getOrDefault(sender.key().source(), true)
                                && !snapshot.isPaused(Subject.of(sender.key())))
                        || status.isComplete(sender, targets));
    }

    private boolean isRunning(String job, LocalDate date) {
        return runs(job, date).anyMatch(run -> run.state() == Step.State.RUNNING);
    }

    private Stream<JobRun> runs(String job, LocalDate date) {
        return snapshot.tx().jobRuns().underWay(job, date).stream()
                .filter(run -> run.date().equals(date));
    }

    private Stream<FeedLoad> followedLoads(Job job) {
        Optional<Feed> extracted = snapshot.feeds().extracting(job.id());
        if (extracted.isPresent()) {
            return new ExtractSource(snapshot.catalog(), extracted.get()).loads().stream();
        }
        return job.after().stream()
                .flatMap(id -> snapshot.feeds().byId(id).stream())
                .flatMap(group -> group.senders().stream())
                .flatMap(feed -> feed.loads().stream());
    }

    /** The loads that decide which date a load's rows show. None if those rows keep all dates. */
    private List<FeedLoad> datedLoads(FeedLoad load) {
        if (!snapshot.feeds().isRebuilt(load.settings())) {
            return List.of();
        }
        List<FeedLoad> loads = snapshot.feeds()
                .sharingRows(load.settings())
                .filter(other -> other.rules().mode().isOrdered())
                .toList();
        return loads.stream().anyMatch(other -> other.rules().mode().showsOneDate()) ? loads : List.of();
    }

    private Optional<LocalDate> shown(List<FeedLoad> dated) {
        return dated.stream().flatMap(other -> ownDate(other).stream()).max(Comparator.naturalOrder());
    }

    private Optional<LocalDate> ownDate(FeedLoad load) {
        Feed feed = load.feed();
        TableWriters writers = snapshot.tx().tableWriters();
        if (!feed.hasManySenders()) {
            return writers.find(snapshot.tx().loadSlots().keyOf(load)).map(TableWriters.Writer::shown);
        }
        Map<Integer, LocalDate> bySlot = shownDates
                .row(feed.id())
                .computeIfAbsent(load.target(), target -> writers.shown(feed.key(), target))
                .row(feed.key().source());
        // Finding a slot takes a query for each sender, so it is done only where there is a choice.
        return bySlot.size() <= 1
                        && requireNonNull(feed.targets().get(load.target()))
                                        .loads()
                                        .size()
                                == 1
                ? bySlot.values().stream().findAny()
                : Optional.ofNullable(
                        bySlot.get(snapshot.tx().loadSlots().keyOf(load).slot()));
    }
}
