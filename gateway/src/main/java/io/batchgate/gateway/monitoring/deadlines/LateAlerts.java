package io.batchgate.gateway.monitoring.deadlines;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.Feeds;
import io.batchgate.gateway.config.Job;
import io.batchgate.gateway.config.Jobs;
import io.batchgate.gateway.config.ServicePolicy;
import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.ledger.Alerts;
import io.batchgate.gateway.ledger.FileSummary;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.model.Alert;
import io.batchgate.gateway.ledger.model.Status;
import io.batchgate.gateway.ledger.status.Deadlines;
import io.batchgate.gateway.ledger.status.FileStatus;
import io.batchgate.gateway.ledger.status.JobInputs;
import io.batchgate.naming.FilePath;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Looks once at each deadline that has passed, and names what blocks whatever is not done. It works inside a transaction. */
final class LateAlerts {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("HH:mm 'on' uuuu-MM-dd");
    private static final int MOST_NAMED = 10;

    private final LedgerTransaction tx;
    private final Feeds feeds;
    private final Jobs jobs;
    private final ZoneId zone;
    private final Deadlines deadlines;

    LateAlerts(LedgerTransaction tx, Settings settings, Clock clock) {
        this.tx = tx;
        this.feeds = settings.feeds();
        this.jobs = settings.jobs();
        this.zone = clock.getZone();
        this.deadlines = new Deadlines(tx, clock);
    }

    void check(String id, Subject subject, ServicePolicy policy) {
        for (LocalDate date : deadlines.unchecked(subject, policy, DeadlineMonitor.LOOK_BACK)) {
            tx.deadlineCursors().setCheckedTo(subject, date);
            if (jobs.hasDate(id, date) && !tx.overrides().isSkipped(subject, date)) {
                String due = "due at "
                        + TIME.format(
                                requireNonNull(policy.due()).of(date, zone).atZone(zone)) + ", but ";
                feeds.byId(id).ifPresent(feed -> check(feed, date, due));
                jobs.byId(id)
                        .filter(job -> !JobInputs.isDone(tx, feeds, jobs, job, date))
                        .ifPresent(job -> tx.alerts()
                                .raise(Alert.Kind.LATE, Alerts.About.ofJob(id, date), due + obstacle(job, date)));
            }
        }
    }

    private void check(Feed feed, LocalDate date, String due) {
        for (String target : feed.targets().keySet()) {
            List<TrackedFile> files = tx.files().of(feed.key(), target, date);
            if (!JobInputs.areDone(tx, Subject.of(feed.key()), date, files)) {
                FilePath path = files.size() == 1 ? files.get(0).path() : feed.expectedPath(date, target);
                tx.alerts()
                        .raise(Alert.Kind.LATE, Alerts.About.of(path, feed.id()), due + obstacle(feed, target, date));
            }
        }
    }

    private String obstacle(Feed feed, String target, LocalDate date) {
        FileStatus standing = new FileStatus(tx, zone);
        List<FileSummary> files = tx.summaries().of(feed.key(), target, date).stream()
                .map(standing::refresh)
                .toList();
        return files.stream()
                .filter(file -> file.status() != Status.DONE)
                .min(Comparator.comparing(file -> requireNonNull(file.status())))
                .map(file -> standing.obstacle(file.fileId()))
                .orElse(files.isEmpty() ? "it has not come" : "a batch is missing");
    }

    private String obstacle(Job job, LocalDate date) {
        Set<String> causes = new LinkedHashSet<>();
        findCauses(job, date, causes, new HashSet<>());
        if (causes.isEmpty()) {
            return ownObstacle(job, date);
        }
        return "it waits for " + causes.stream().limit(MOST_NAMED).collect(Collectors.joining(", "))
                + (causes.size() > MOST_NAMED ? " and " + (causes.size() - MOST_NAMED) + " more" : "");
    }

    /** Follows the jobs that only wait themselves, down to what they wait for. */
    private void findCauses(Job job, LocalDate date, Set<String> causes, Set<String> seen) {
        for (String id : JobInputs.of(tx, feeds, jobs, job, date).awaited()) {
            if (!seen.add(id)) {
                continue;
            }
            feeds.byId(id)
                    .ifPresent(feed -> feed.targets().keySet().stream()
                            .filter(target -> !JobInputs.areDone(
                                    tx, Subject.of(feed.key()), date, tx.files().of(feed.key(), target, date)))
                            .findFirst()
                            .ifPresent(target -> causes.add(id + " (" + obstacle(feed, target, date) + ")")));
            jobs.byId(id).ifPresent(earlier -> {
                causes.add(
                        JobInputs.of(tx, feeds, jobs, earlier, date).areReady()
                                ? id + " (" + ownObstacle(earlier, date) + ")"
                                : id);
                findCauses(earlier, date, causes, seen);
            });
        }
    }

    private String ownObstacle(Job job, LocalDate date) {
        if (tx.overrides().isPaused(Subject.ofJob(job.id()))) {
            return "it is paused";
        }
        return tx.jobRuns()
                .latest(job.id(), date)
                .filter(run -> !run.state().isOver())
                .map(run -> "its run is " + run.state() + (run.message() == null ? "" : ": " + run.message()))
                .orElse("it has not begun");
    }
}
