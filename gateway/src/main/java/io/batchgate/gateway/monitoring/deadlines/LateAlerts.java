package io.batchgate.gateway.monitoring.deadlines;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.FeedGroup;
import io.batchgate.gateway.config.Job;
import io.batchgate.gateway.config.ServicePolicy;
import io.batchgate.gateway.ledger.Alerts;
import io.batchgate.gateway.ledger.FileSummary;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.model.Alert;
import io.batchgate.gateway.ledger.model.JobState;
import io.batchgate.gateway.ledger.status.ExtractInputs;
import io.batchgate.gateway.ledger.status.GroupStatus;
import io.batchgate.gateway.ledger.status.JobStatus;
import io.batchgate.gateway.ledger.status.StatusSnapshot;
import io.batchgate.message.Message;
import io.batchgate.message.Translatable;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.Parts;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Looks once at each deadline that has passed, and names what blocks whatever is not done. It works inside a transaction. */
public record LateAlerts(StatusSnapshot snapshot) {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("HH:mm");
    private static final int MOST_NAMED = 10;

    /** Takes a job's subject, or that of each sender of a feed. */
    void check(String id, List<Subject> subjects, ServicePolicy policy) {
        Set<LocalDate> dates = new TreeSet<>();
        for (Subject subject : subjects) {
            List<LocalDate> unchecked = snapshot.deadlines().unchecked(subject, policy, DeadlineMonitor.LOOK_BACK);
            Streams.findLast(unchecked.stream())
                    .or(() -> snapshot.deadlines().checkedPast(subject, policy))
                    .ifPresent(last -> snapshot.tx().deadlineCursors().setCheckedTo(subject, last));
            dates.addAll(unchecked);
        }
        dates.forEach(date -> checkDate(id, policy, date));
    }

    /** Looks again at a date that is no longer skipped. */
    public void checkAgain(String id, LocalDate date) {
        ServicePolicy policy = snapshot.feeds()
                .byId(id)
                .map(FeedGroup::policy)
                .orElseGet(() -> snapshot.catalog().job(id).policy());
        if (Subject.allOf(snapshot.feeds(), id).stream().anyMatch(subject -> isDue(subject, policy, date))) {
            checkDate(id, policy, date);
        }
    }

    /** Ends those of these alerts about many senders that no longer miss any. */
    public void recoverSenders(Predicate<Alert> wanted) {
        for (Alert alert : snapshot.tx().alerts().openOfSenders()) {
            if (wanted.test(alert)
                    && snapshot.feeds()
                            .byId(alert.feed())
                            .filter(group -> !isLate(group, alert.date()))
                            .isPresent()) {
                snapshot.tx()
                        .alerts()
                        .recover(
                                Subject.ofSenders(alert.feed()),
                                alert.date(),
                                open -> true,
                                Message.of("monitoring.senders-done"));
            }
        }
    }

    private boolean isDue(Subject subject, ServicePolicy policy, LocalDate date) {
        return snapshot.deadlines().hasPassed(snapshot.deadlines().due(subject, policy, date));
    }

    private boolean isLate(FeedGroup group, LocalDate date) {
        return snapshot.group(group, date).missing(group.targets()).findAny().isPresent();
    }

    private void checkDate(String id, ServicePolicy policy, LocalDate date) {
        if (snapshot.jobs().hasDate(id, date)) {
            ZoneId zone = snapshot.clock().getZone();
            ZonedDateTime due = requireNonNull(policy.due()).of(date, zone).atZone(zone);
            snapshot.feeds().byId(id).ifPresent(group -> {
                if (group.hasManySenders()) {
                    checkSenders(group, date, due);
                } else if (!snapshot.isSkipped(Subject.of(group.first().key()), date)) {
                    checkFeed(group.first(), date, due);
                }
            });
            snapshot.jobs()
                    .byId(id)
                    .filter(job -> !snapshot.status(job, date).state().isOver())
                    .ifPresent(job -> raise(Alerts.About.ofJob(id, date), due, obstacle(job, date)));
        }
    }

    private void checkSenders(FeedGroup group, LocalDate date, ZonedDateTime due) {
        GroupStatus status = snapshot.group(group, date);
        boolean late = status.missing(group.targets())
                .map(sender -> Subject.of(sender.key()))
                .anyMatch(sender -> isDue(sender, group.policy(), date) && !snapshot.isSkipped(sender, date));
        if (late
                && snapshot.tx().alerts().open(Subject.ofSenders(group.id()), Alert.Kind.LATE).stream()
                        .noneMatch(open -> open.date().equals(date))) {
            raise(Alerts.About.ofSenders(group.id(), date), due, status.describeMissing(group.targets()));
        }
    }

    private Optional<Message> obstacle(FeedGroup group, LocalDate date) {
        GroupStatus status = snapshot.group(group, date);
        return group.hasManySenders()
                ? Optional.of(status.describeMissing(status.inputTargets()))
                : incomplete(group.first(), date).values().stream()
                        .findFirst()
                        .map(files -> obstacle(group.first(), date, files));
    }

    private Message obstacle(Feed feed, LocalDate date, List<FileSummary> files) {
        return new ExtractInputs(snapshot)
                .obstacle(feed, date)
                .filter(cause -> files.isEmpty())
                .orElseGet(() -> snapshot.obstacle(files));
    }

    private void checkFeed(Feed feed, LocalDate date, ZonedDateTime due) {
        incomplete(feed, date).forEach((target, files) -> {
            FilePath path = files.size() == 1
                    ? snapshot.tx().files().get(files.get(0).fileId()).path()
                    : feed.expectedPath(date, target);
            raise(Alerts.About.of(path, feed.id()), due, obstacle(feed, date, files));
        });
    }

    private void raise(Alerts.About about, ZonedDateTime due, Message obstacle) {
        Message late = Message.of("monitoring.late", TIME.format(due), due.toLocalDate(), obstacle);
        snapshot.tx().alerts().raise(Alert.Kind.LATE, about, late);
    }

    /** The files of each target whose date is not complete. */
    private Map<String, List<FileSummary>> incomplete(Feed feed, LocalDate date) {
        return Maps.filterValues(
                Maps.toMap(feed.targets().keySet(), target -> snapshot.files(feed.key(), target, date)),
                files -> !snapshot.isComplete(Subject.of(feed.key()), date, files));
    }

    private Message obstacle(Job job, LocalDate date) {
        List<Message> causes = new ArrayList<>();
        findCauses(job, date, causes, new HashSet<>());
        if (causes.isEmpty()) {
            return ownObstacle(job, date);
        }
        Message named = JobStatus.awaiting(causes.stream().limit(MOST_NAMED).toList());
        return causes.size() > MOST_NAMED ? Message.of("ledger.and-more", named, causes.size() - MOST_NAMED) : named;
    }

    /** Follows the jobs that only wait themselves, down to what they wait for. */
    private void findCauses(Job job, LocalDate date, List<Message> causes, Set<String> seen) {
        snapshot.inputs(job, date).missingDates().forEach((id, dates) -> {
            if (!seen.add(id)) {
                return;
            }
            // The first date that is missing stands for the others.
            LocalDate first = dates.get(0);
            Message name = first.equals(date)
                    ? Message.from(id)
                    : dates.size() == 1
                            ? Message.from(id + " " + Parts.format(first))
                            : Message.of("monitoring.first-missing-date", id, Parts.format(first), dates.size());
            snapshot.feeds()
                    .byId(id)
                    .flatMap(feed ->
                            snapshot.group(feed, first).describeLaterCopy().or(() -> obstacle(feed, first)))
                    .ifPresent(cause -> causes.add(Message.of("monitoring.input-with-cause", name, cause)));
            snapshot.jobs().byId(id).ifPresent(earlier -> {
                causes.add(
                        snapshot.inputs(earlier, first).areReady()
                                ? Message.of("monitoring.input-with-cause", name, ownObstacle(earlier, first))
                                : name);
                findCauses(earlier, first, causes, seen);
            });
        });
    }

    private Message ownObstacle(Job job, LocalDate date) {
        if (snapshot.isPaused(Subject.ofJob(job.id()))) {
            return Message.of("ledger.job-paused");
        }
        JobStatus status = snapshot.status(job, date);
        return status.state() == JobState.WAITING || status.state() == JobState.LATE
                ? snapshot.inputs(job, date)
                        .describeTime(snapshot.clock().getZone())
                        .map(time -> Message.of("ledger.awaits-time", time))
                        .orElse(Message.of("monitoring.job-not-started"))
                : describe(status.state(), status.message());
    }

    private static Message describe(Translatable state, @Nullable Message message) {
        return Message.about(Message.of("monitoring.run-state", state), message);
    }
}
