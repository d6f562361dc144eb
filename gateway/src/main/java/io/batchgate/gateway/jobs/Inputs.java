package io.batchgate.gateway.jobs;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.ledger.Books;
import io.batchgate.gateway.ledger.JobRun;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.settings.Feed;
import io.batchgate.gateway.settings.Feeds;
import io.batchgate.gateway.settings.Job;
import io.batchgate.gateway.settings.Jobs;
import io.batchgate.gateway.settings.Target;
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
public record Inputs(List<String> awaited, String fingerprint) {
    public static Inputs of(Books books, Feeds feeds, Jobs jobs, Job job, LocalDate date) {
        List<String> awaited = new ArrayList<>();
        StringJoiner fingerprint = new StringJoiner(" ");
        for (String id : job.after()) {
            if (jobs.hasDate(id, date)) {
                feeds.byId(id)
                        .map(feed -> doneAs(books, feed, date))
                        .orElseGet(
                                () -> doneAs(books, feeds, jobs, jobs.byId(id).orElseThrow(), date))
                        .ifPresentOrElse(fingerprint::add, () -> awaited.add(id));
            }
        }
        return new Inputs(awaited, fingerprint.toString());
    }

    /** The table of a feed that the job follows, if it shows a later date than this one. */
    static Optional<String> tableMovedPast(Books books, Feeds feeds, Job job, LocalDate date) {
        return job.after().stream()
                .flatMap(id -> feeds.byId(id).stream())
                .flatMap(feed -> feed.targets().entrySet().stream()
                        .filter(target -> target.getValue().load() != null
                                && target.getValue().load().mode().ownsTable())
                        .filter(target -> books.steps().hasLoadedAfter(Subject.of(feed.key()), target.getKey(), date))
                        .map(target -> requireNonNull(target.getValue().load()).tableKey()))
                .findFirst();
    }

    public boolean areReady() {
        return awaited.isEmpty();
    }

    /** A feed is done for a job when the files of its targets with a load are or, if none has one, those of all. */
    private static Optional<String> doneAs(Books books, Feed feed, LocalDate date) {
        boolean anyLoads = feed.targets().values().stream().anyMatch(target -> target.load() != null);
        StringJoiner versions = new StringJoiner(",", "[", "]");
        for (Map.Entry<String, Target> target : feed.targets().entrySet()) {
            if (anyLoads && target.getValue().load() == null) {
                continue;
            }
            List<TrackedFile> files = books.files().of(feed.key(), target.getKey(), date);
            if (!areDone(books, Subject.of(feed.key()), date, files)) {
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
    public static boolean areDone(Books books, Subject feed, LocalDate date, List<TrackedFile> files) {
        List<TrackedFile> accepted =
                files.stream().filter(file -> file.acceptedId() != null).toList();
        int[] batches = accepted.stream()
                .mapToInt(file -> file.path().batch())
                .filter(batch -> batch > 0)
                .toArray();
        boolean whole = !accepted.isEmpty() && IntStream.of(batches).max().orElse(0) <= batches.length;
        return (whole || books.marks().isSkipped(feed, date))
                && files.stream()
                        .flatMap(file -> books.steps().of(file.id()).stream())
                        .allMatch(step -> step.state().isOver());
    }

    /** Whether a job's latest run is done, and nothing that it follows has changed since; or its date is skipped. */
    public static boolean isDone(Books books, Feeds feeds, Jobs jobs, Job job, LocalDate date) {
        return doneAs(books, feeds, jobs, job, date).isPresent();
    }

    private static Optional<String> doneAs(Books books, Feeds feeds, Jobs jobs, Job job, LocalDate date) {
        if (books.marks().isSkipped(Subject.ofJob(job.id()), date)) {
            return Optional.of("skipped");
        }
        return books.jobRuns()
                .latest(job.id(), date)
                .filter(run -> run.state() == Step.State.DONE
                        && !of(books, feeds, jobs, job, date).outdate(run))
                .map(run -> "run" + run.id());
    }

    /** Whether a run was for other inputs than these. */
    public boolean outdate(JobRun run) {
        return !run.inputs().equals(fingerprint);
    }
}
