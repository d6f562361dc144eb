package io.batchgate.gateway.ledger.status;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.Job;
import io.batchgate.gateway.config.Target;
import io.batchgate.gateway.ledger.FileSummary;
import io.batchgate.gateway.ledger.JobRun;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.model.Step;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * The inputs of a job for one date.
 *
 * @param awaited the feeds and jobs that are not done yet
 * @param fingerprint differs once any of them has been corrected; the ledger keeps it with each run
 */
public record JobInputs(List<String> awaited, String fingerprint) {
    static JobInputs of(StatusSnapshot snapshot, Job job, LocalDate date) {
        List<String> awaited = new ArrayList<>();
        StringJoiner fingerprint = new StringJoiner(" ");
        for (String id : job.after()) {
            if (snapshot.jobs().hasDate(id, date)) {
                snapshot.feeds()
                        .byId(id)
                        .map(feed -> doneAs(snapshot, feed, date))
                        .orElseGet(
                                () -> doneAs(snapshot, snapshot.jobs().byId(id).orElseThrow(), date))
                        .ifPresentOrElse(fingerprint::add, () -> awaited.add(id));
            }
        }
        return new JobInputs(awaited, fingerprint.toString());
    }

    public boolean areReady() {
        return awaited.isEmpty();
    }

    /** Whether a run was for other inputs than these. */
    public boolean outdate(JobRun run) {
        return !run.inputs().equals(fingerprint);
    }

    /** Whether a job whose latest run is this one has to run again. */
    public boolean needAnotherRun(JobRun latest) {
        return latest.state() == Step.State.SKIPPED || outdate(latest);
    }

    /** A feed is done for a job when the files of its targets with a load are or, if none has one, those of all. */
    private static Optional<String> doneAs(StatusSnapshot snapshot, Feed feed, LocalDate date) {
        boolean anyLoads = feed.targets().values().stream().anyMatch(target -> target.load() != null);
        Subject subject = Subject.of(feed.key());
        StringJoiner versions = new StringJoiner(",", "[", "]");
        for (Map.Entry<String, Target> target : feed.targets().entrySet()) {
            if (!anyLoads || target.getValue().load() != null) {
                List<FileSummary> files = snapshot.files(feed.key(), target.getKey(), date);
                if (!snapshot.isComplete(subject, date, files)) {
                    return Optional.empty();
                }
                files.stream()
                        .map(FileSummary::accepted)
                        .filter(Objects::nonNull)
                        .sorted()
                        .forEach(versions::add);
            }
        }
        return Optional.of(versions.toString());
    }

    private static Optional<String> doneAs(StatusSnapshot snapshot, Job job, LocalDate date) {
        JobStatus status = snapshot.status(job, date);
        return switch (status.state()) {
            case SKIPPED -> Optional.of("skipped");
            case DONE -> Optional.of("run" + requireNonNull(status.run()).id());
            default -> Optional.empty();
        };
    }
}
