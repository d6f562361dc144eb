package io.batchgate.gateway.service.queries;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.Job;
import io.batchgate.gateway.config.ServicePolicy;
import io.batchgate.gateway.ledger.FileSummary;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.model.Stall;
import io.batchgate.gateway.ledger.model.Status;
import io.batchgate.gateway.ledger.model.StatusItem;
import io.batchgate.gateway.ledger.status.ExtractInputs;
import io.batchgate.gateway.ledger.status.GroupStatus;
import io.batchgate.gateway.ledger.status.JobStatus;
import io.batchgate.gateway.ledger.status.StatusSnapshot;
import io.batchgate.message.Message;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which items need a person or put a deadline at risk, and how urgent each is. */
final class Risks {
    /** What is wrong goes before what may become so, and the night's before what is left over. */
    static final Comparator<Risk> MOST_URGENT_FIRST = Comparator.comparing(Risk::tier)
            .thenComparing(risk -> !risk.ofTheNight())
            .thenComparing(risk -> risk.policy().severity(), Comparator.reverseOrder())
            .thenComparing(risk -> risk.item().job())
            .thenComparing(risk -> risk.item().status())
            .thenComparing(risk -> risk.item().date(), Comparator.reverseOrder())
            .thenComparing(risk -> risk.item().due(), Comparator.nullsLast(Comparator.naturalOrder()))
            .thenComparing(risk -> risk.item().id());

    /** A control file may well follow its data by this much. */
    private static final Duration PAIRING_GRACE = Duration.ofMinutes(5);

    private static final Duration MARGIN = Duration.ofMinutes(30);
    private static final int DAYS_OF_HABIT = 7;
    private static final int FEWEST_FOR_HABIT = 3;

    private final StatusSnapshot snapshot;

    private final Map<StatusItem, Optional<Tonight.Reason>> reasons = new HashMap<>();

    record Risk(StatusItem item, Tonight.Reason reason, ServicePolicy policy, boolean ofTheNight) {
        int tier() {
            if (item.status().needsPerson() || item.overdue()) {
                return 0;
            }
            return reason == Tonight.Reason.STATUS || reason == Tonight.Reason.STUCK || reason == Tonight.Reason.PAUSED
                    ? 1
                    : 2;
        }
    }

    Risks(StatusSnapshot snapshot) {
        this.snapshot = snapshot;
    }

    Optional<Risk> of(StatusItem item, boolean ofTheNight) {
        return (ofTheNight ? reasonOf(item) : worstOf(item, this::ownTrouble))
                .map(reason -> new Risk(item, reason, policy(item), ofTheNight));
    }

    /** Adds what takes further queries, and so is only done for what is shown. */
    Tonight.Concern explain(Risk risk) {
        StatusItem item = risk.item();
        if (item.senders() != null) {
            return explainSenders(risk);
        }
        FileActions actions = new FileActions(snapshot);
        Optional<TrackedFile> file = item.job()
                ? Optional.empty()
                : own(item).stream()
                        .findFirst()
                        .map(summary -> snapshot.tx().files().get(summary.fileId()));
        return new Tonight.Concern(
                item,
                risk.reason(),
                risk.policy().severity(),
                risk.policy().owner(),
                risk.ofTheNight() && item.since() == null ? usual(item) : null,
                risk.reason() == Tonight.Reason.STUCK
                        ? stall(item).map(Stall::cause).orElse(null)
                        : message(item),
                item.job() ? snapshot.inputs(job(item), item.date()).awaited() : List.of(),
                snapshot.jobs().followersOf(List.of(item.id())),
                item.job() ? new JobReader(snapshot).actions(job(item), item) : actions.of(feed(item), item, file),
                actions.missingDate(item, file));
    }

    /** What fits one sender's file is offered on its own page. */
    private Tonight.Concern explainSenders(Risk risk) {
        StatusItem item = risk.item();
        Optional<StatusItem> cause = parts(item).stream()
                .filter(sender -> reasonOf(sender).equals(Optional.of(risk.reason())))
                .findFirst();
        List<Message> messages = Stream.of(
                        senders(item).obstacle(requireNonNull(item.target())),
                        cause.flatMap(this::stall).map(Stall::cause))
                .flatMap(Optional::stream)
                .toList();
        return new Tonight.Concern(
                item,
                risk.reason(),
                risk.policy().severity(),
                risk.policy().owner(),
                cause.filter(sender -> risk.ofTheNight() && sender.since() == null)
                        .map(this::usual)
                        .orElse(null),
                messages.isEmpty() ? null : Message.clauses(messages),
                List.of(),
                snapshot.jobs().followersOf(List.of(item.id())),
                item.status() == Status.LATE ? Set.of(Action.SKIP) : Set.of(),
                null);
    }

    private Optional<Tonight.Reason> worstOf(StatusItem item, Function<StatusItem, Optional<Tonight.Reason>> reason) {
        return parts(item).stream().map(reason).flatMap(Optional::stream).min(Comparator.naturalOrder());
    }

    /** Each sender's item if it stands for many, and otherwise itself. */
    private List<StatusItem> parts(StatusItem item) {
        return item.senders() == null ? List.of(item) : senders(item).items(requireNonNull(item.target()));
    }

    private GroupStatus senders(StatusItem item) {
        return snapshot.group(snapshot.feeds().byId(item.id()).orElseThrow(), item.date());
    }

    private Feed feed(StatusItem item) {
        return snapshot.feeds()
                .byId(item.id())
                .orElseThrow()
                .single(item.source())
                .orElseThrow();
    }

    private Optional<Tonight.Reason> reasonOf(StatusItem item) {
        Optional<Tonight.Reason> reason = reasons.get(item);
        if (reason == null) {
            reason = worstOf(
                    item,
                    part -> part.status().isOver() && !part.stuck()
                            ? Optional.empty()
                            : ownTrouble(part).or(() -> danger(part)));
            reasons.put(item, reason);
        }
        return reason;
    }

    private Optional<Tonight.Reason> ownTrouble(StatusItem item) {
        Status status = item.status();
        if (status.needsPerson()
                || status == Status.LATE
                || status == Status.RETRYING
                || (status == Status.WAITING && (item.overdue() || isPast(item.since(), PAIRING_GRACE)))) {
            return Optional.of(Tonight.Reason.STATUS);
        }
        return item.stuck()
                ? Optional.of(Tonight.Reason.STUCK)
                : Optional.of(Tonight.Reason.OVERDUE).filter(reason -> item.overdue());
    }

    private Optional<Tonight.Reason> danger(StatusItem item) {
        if (item.paused()) {
            return Optional.of(Tonight.Reason.PAUSED);
        }
        if (item.due() == null) {
            return Optional.empty();
        }
        if (item.job() && isBlocked(job(item), item.date(), new HashSet<>())) {
            return Optional.of(Tonight.Reason.BLOCKED);
        }
        Instant usual = item.status() == Status.EXPECTED ? usual(item) : null;
        if (isPast(usual, MARGIN)) {
            return Optional.of(Tonight.Reason.LATER_THAN_USUAL);
        }
        // A file that always comes just before its deadline is no worry until then.
        return Optional.of(Tonight.Reason.LITTLE_TIME)
                .filter(reason ->
                        isPast(item.due(), MARGIN.negated()) && (usual == null || isPast(usual, Duration.ZERO)));
    }

    /** What a job follows may have no deadline of its own, and still be the reason why the job misses its. */
    private boolean isBlocked(Job job, LocalDate date, Set<String> seen) {
        Map<String, List<LocalDate>> missing = snapshot.inputs(job, date).missingDates();
        // Of a period, the first date that is missing is the one that is furthest behind.
        return job.after().stream()
                .filter(seen::add)
                .filter(id -> job.isPeriodic()
                        ? missing.containsKey(id)
                        : snapshot.jobs().hasDate(id, date))
                .flatMap(id -> snapshot.items(
                        id, missing.getOrDefault(id, List.of(date)).get(0)))
                .flatMap(input -> parts(input).stream())
                .filter(input -> !input.status().isOver())
                .anyMatch(input -> reasonOf(input).isPresent()
                        || (input.job()
                                ? isBlocked(job(input), input.date(), seen)
                                : input.status() == Status.EXPECTED && isPast(usual(input), MARGIN)));
    }

    /** The median of when the file came in the week before, moved to this date. */
    private @Nullable Instant usual(StatusItem item) {
        if (item.job()) {
            return null;
        }
        List<Instant> times = new ArrayList<>();
        for (int back = 1; back <= DAYS_OF_HABIT; back++) {
            int days = back;
            FileSummary.firstArrival(files(item, item.date().minusDays(days)))
                    .map(time -> time.atZone(snapshot.clock().getZone())
                            .plusDays(days)
                            .toInstant())
                    .ifPresent(times::add);
        }
        Collections.sort(times);
        return times.size() < FEWEST_FOR_HABIT ? null : times.get(times.size() / 2);
    }

    private Optional<Stall> stall(StatusItem item) {
        return item.job()
                ? snapshot.stall(item.id(), item.date())
                : snapshot.stall(feed(item), item.date(), files(item, item.date()));
    }

    private @Nullable Message message(StatusItem item) {
        if (item.job()) {
            JobStatus status = snapshot.status(job(item), item.date());
            boolean started = item.status() != Status.EXPECTED && item.status() != Status.LATE;
            return started && status.message() != null ? status.message().withoutValues() : null;
        }
        List<FileSummary> own = own(item);
        return own.isEmpty()
                ? new ExtractInputs(snapshot).obstacle(feed(item), item.date()).orElse(null)
                : snapshot.obstacle(own);
    }

    private List<FileSummary> own(StatusItem item) {
        return files(item, item.date()).stream()
                .filter(file -> file.path().equals(item.path()))
                .toList();
    }

    private List<FileSummary> files(StatusItem item, LocalDate date) {
        return snapshot.files(feed(item).key(), requireNonNull(item.target()), date);
    }

    private boolean isPast(@Nullable Instant time, Duration by) {
        return time != null && time.plus(by).isBefore(snapshot.now());
    }

    private ServicePolicy policy(StatusItem item) {
        return item.job()
                ? job(item).policy()
                : snapshot.feeds().byId(item.id()).orElseThrow().policy();
    }

    private Job job(StatusItem item) {
        return snapshot.jobs().byId(item.id()).orElseThrow();
    }
}
