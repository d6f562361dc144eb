package io.batchgate.gateway.ledger.status;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.Feeds;
import io.batchgate.gateway.config.Job;
import io.batchgate.gateway.config.Jobs;
import io.batchgate.gateway.config.Target;
import io.batchgate.gateway.ledger.JobRun;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.TrackedFile;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * What a job has to go on for one date.
 *
 * @param awaited the feeds and jobs that are not done yet
 * @param fingerprint differs once any of them has been corrected
 */
public record JobInputs(List<String> awaited, String fingerprint) {
    public static JobInputs of(LedgerTransaction tx, Feeds feeds, Jobs jobs, Job job, LocalDate date) {
        List<String> awaited = new ArrayList<>();
        StringJoiner fingerprint = new StringJoiner(" ");
        for (String id : job.after()) {
            if (jobs.hasDate(id, date)) {
                feeds.byId(id)
                        .map(feed -> doneAs(tx, feed, date))
                        .orElseGet(() -> doneAs(tx, feeds, jobs, jobs.byId(id).orElseThrow(), date))
                        .ifPresentOrElse(fingerprint::add, () -> awaited.add(id));
            }
        }
        return new JobInputs(awaited, fingerprint.toString());
    }

    /** The table of a feed that the job follows, if it shows a later date than this one. */
    public static Optional<String> tableMovedPast(LedgerTransaction tx, Feeds feeds, Job job, LocalDate date) {
        return job.after().stream()
                .flatMap(id -> feeds.byId(id).stream())
                .flatMap(feed -> feed.targets().entrySet().stream()
                        .filter(target -> target.getValue().load() != null
                                && target.getValue().load().mode().ownsTable())
                        .filter(target -> tx.steps().hasLoadedAfter(Subject.of(feed.key()), target.getKey(), date))
                        .map(target -> requireNonNull(target.getValue().load()).tableKey()))
                .findFirst();
    }

    public boolean areReady() {
        return awaited.isEmpty();
    }

    /** A feed is done for a job when the files of its targets with a load are or, if none has one, those of all. */
    private static Optional<String> doneAs(LedgerTransaction tx, Feed feed, LocalDate date) {
        boolean anyLoads = feed.targets().values().stream().anyMatch(target -> target.load() != null);
        StringJoiner versions = new StringJoiner(",", "[", "]");
        for (Map.Entry<String, Target> target : feed.targets().entrySet()) {
            if (anyLoads && target.getValue().load() == null) {
                continue;
            }
            List<TrackedFile> files = tx.files().of(feed.key(), target.getKey(), date);
            if (!areDone(tx, Subject.of(feed.key()), date, files)) {
                return Optional.empty();
            }
            files.stream()
                    .filter(file -> file.acceptedId() != null)
                    .map(file -> file.acceptedId() + "." + file.revision())
                    .sorted()
                    .forEach(versions::add);
        }
        return Optional.of(versions.toString());
    }

    /** Whether one target's files of a date are all there, unless it is skipped, and through their steps. */
    public static boolean areDone(LedgerTransaction tx, Subject feed, LocalDate date, List<TrackedFile> files) {
        List<TrackedFile> accepted =
                files.stream().filter(file -> file.acceptedId() != null).toList();
        int[] batches = accepted.stream()
                .mapToInt(file -> file.path().batch())
                .filter(batch -> batch > 0)
                .toArray();
        boolean whole = !accepted.isEmpty() && IntStream.of(batches).max().orElse(0) <= batches.length;
        return (whole || tx.overrides().isSkipped(feed, date))
                && files.stream()
                        .flatMap(file -> tx.steps().of(file.id()).stream())
                        .allMatch(step -> step.state().isOver());
    }

    /** Whether a job's latest run is done, and nothing that it follows has changed since; or its date is skipped. */
    public static boolean isDone(LedgerTransaction tx, Feeds feeds, Jobs jobs, Job job, LocalDate date) {
        return doneAs(tx, feeds, jobs, job, date).isPresent();
    }

    private static Optional<String> doneAs(LedgerTransaction tx, Feeds feeds, Jobs jobs, Job job, LocalDate date) {
        if (tx.overrides().isSkipped(Subject.ofJob(job.id()), date)) {
            return Optional.of("skipped");
        }
        return tx.jobRuns()
                .latest(job.id(), date)
                .filter(run -> run.state() == Step.State.DONE
                        && !of(tx, feeds, jobs, job, date).outdate(run))
                .map(run -> "run" + run.id());
    }

    /** Whether a run was for other inputs than these. */
    public boolean outdate(JobRun run) {
        return !run.inputs().equals(fingerprint);
    }
}
