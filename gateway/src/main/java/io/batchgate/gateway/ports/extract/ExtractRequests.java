package io.batchgate.gateway.ports.extract;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.batchgate.gateway.config.Catalog;
import io.batchgate.gateway.config.ExtractSettings;
import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.ledger.Alerts;
import io.batchgate.gateway.ledger.JobRun;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.model.Alert;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.ledger.status.ExtractInputs;
import io.batchgate.gateway.ledger.status.JobInputs;
import io.batchgate.gateway.ledger.status.JobStatus;
import io.batchgate.gateway.ledger.status.StatusSnapshot;
import io.batchgate.message.Message;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;

/** The rules on which dates a feed's extract is asked for, by the clock, its inputs or an operator. It works inside a transaction. */
public record ExtractRequests(LedgerTransaction tx, Catalog catalog, Feed feed, Clock clock) {
    /**
     * Asks for a date again, unless its rows can no longer be had. Then the caller goes on with its stored files.
     *
     * @param last the last date that the operator asks for
     */
    public boolean rerun(LocalDate date, LocalDate last) {
        if (!inputs(date).areReady()) {
            return false;
        }
        boolean laterAskedFor =
                rule().dueTime() == null && !feed.schedule().after(date).isAfter(last);
        if (settings().sinceColumn() != null) {
            if (!feed.schedule().has(date) || !new Increments(tx, feed, clock).reopen(date)) {
                return false;
            }
        } else if (isOutdated(date) || (laterAskedFor && !settings().dependsOnDate())) {
            return false;
        }
        request(date);
        return true;
    }

    /** If the next date is extracted already, has it look for the rows that a skipped date leaves. */
    public void afterSkip(LocalDate date) {
        LocalDate next = date;
        while (isSkipped(next)) {
            next = feed.schedule().after(next);
        }
        if (!tx.extracted().on(subject(), next).isEmpty()) {
            tx.jobRuns().add(feed.id(), next, inputs(next).fingerprint());
            tx.jobRuns().wake(feed.id());
        }
    }

    /** Why {@link #rerun} has not asked for a date. */
    public Message refusal(LocalDate date) {
        if (!inputs(date).areReady() && !isOutdated(date)) {
            return JobStatus.awaiting(inputs(date).describeAwaited(snapshot(), date));
        }
        return feed.schedule().has(date)
                ? Message.of("ports.extract-outdated")
                : Message.of("service.not-a-business-date");
    }

    /** Whether running now would file a later date's rows under this one. */
    boolean isOutdated(LocalDate date) {
        return rule().isOutdated(date);
    }

    /** Asks for a date whose inputs are done, or have been corrected since its last run. */
    void followInputs(LocalDate date) {
        if (!catalog.jobs().hasDate(feed.id(), date) || isSkipped(date)) {
            return;
        }
        JobInputs inputs = inputs(date);
        Optional<JobRun> latest = tx.jobRuns().latest(feed.id(), date).filter(run -> run.state() != Step.State.SKIPPED);
        if (latest.isEmpty() && (!inputs.areReady() || new ExtractInputs(snapshot()).isBeforeItsTime(feed, date))) {
            // A run that was given up has left word that it is on its way.
            new ExtractPaths(tx, feed).clearNotices(date);
        } else if (inputs.areReady() && latest.map(inputs::outdate).orElse(true)) {
            if (settings().sinceColumn() != null && !new Increments(tx, feed, clock).reopen(date)) {
                reportUncorrected(date);
            }
            request(date);
        }
    }

    /** Whether the date's latest run is for other inputs than the last one that was done. */
    boolean isCorrection(LocalDate date) {
        List<JobRun> runs = Lists.reverse(tx.jobRuns().of(feed.id(), date));
        return runs.stream()
                .filter(run -> run.state() == Step.State.DONE)
                .findFirst()
                .filter(done -> !done.inputs().equals(runs.get(0).inputs()))
                .isPresent();
    }

    /** Tells that a date's files stay as they are, though its inputs have changed. */
    void reportUncorrected(LocalDate date) {
        Message message = Message.of("ports.extract-not-corrected");
        new ExtractPaths(tx, feed).files(date).forEach(file -> tx.history().add(file, message));
        tx.alerts()
                .raise(
                        Alert.Kind.CORRECTED,
                        Alerts.About.of(ExtractPaths.of(feed, date, 0).get(0), feed.id()),
                        message);
    }

    /** Whether {@link #requestDue} has anything to do. */
    boolean hasWork() {
        return unscheduledDate().isPresent() || dateOfDueBatch().isPresent();
    }

    /** A missed increment is made up for. A missed full file is not, since the table no longer shows that date, unless loads wait for it. */
    void requestDue() {
        unscheduledDate().ifPresent(due -> {
            for (LocalDate date = firstToRequest(due);
                    !date.isAfter(due);
                    date = feed.schedule().after(date)) {
                if (!isSkipped(date) && !hasRunInTime(date) && inputs(date).areReady()) {
                    if (settings().sinceColumn() != null && settings().every() == null) {
                        new Increments(tx, feed, clock).reopen(date);
                    }
                    request(date);
                }
            }
            tx.extracted().setCursor(subject(), due);
        });
        dateOfDueBatch().ifPresent(this::request);
    }

    private Optional<LocalDate> unscheduledDate() {
        return Optional.ofNullable(settings().at())
                .map(rule()::lastDue)
                .filter(due ->
                        tx.extracted().cursor(subject()).map(due::isAfter).orElse(true));
    }

    private LocalDate firstToRequest(LocalDate due) {
        Optional<LocalDate> cursor = tx.extracted().cursor(subject());
        if ((settings().sinceColumn() == null && settings().after().isEmpty())
                || (cursor.isEmpty() && tx.jobRuns().latest(feed.id(), due).isPresent())) {
            return due;
        }
        return cursor.or(() -> tx.extracted().lastRunBefore(feed.id(), due))
                .map(feed.schedule()::after)
                .filter(due::isAfter)
                .orElse(due);
    }

    /** A run that an operator asked for before the date's time does not take the place of the scheduled one. */
    private boolean hasRunInTime(LocalDate date) {
        Instant time = requireNonNull(settings().at()).of(date, clock.getZone());
        return tx.jobRuns()
                .latest(feed.id(), date)
                .filter(run -> !run.changed().isBefore(time))
                .isPresent();
    }

    private Optional<LocalDate> dateOfDueBatch() {
        Duration every = settings().every();
        LocalDate today = LocalDate.now(clock);
        if (every == null
                || !feed.schedule().has(today)
                || isSkipped(today)
                || !inputs(today).areReady()) {
            return Optional.empty();
        }
        boolean due = tx.jobRuns()
                .latest(feed.id(), today)
                .map(run -> run.due() == null
                        && run.worker() == null
                        // The last run lies in the future once the clock has been set back.
                        && (!run.changed().plus(every).isAfter(clock.instant())
                                || run.changed().isAfter(clock.instant().plusSeconds(5))))
                .orElse(true);
        return due ? Optional.of(today) : Optional.empty();
    }

    /** From then on the receipts speak of it, unless it is a batch, which may come to nothing. */
    private void request(LocalDate date) {
        tx.jobRuns().add(feed.id(), date, inputs(date).fingerprint());
        tx.jobRuns().wake(feed.id());
        if (settings().every() == null) {
            new ExtractPaths(tx, feed).announce(date, 0, Message.of("ports.extracting"), false);
        }
    }

    private JobInputs inputs(LocalDate date) {
        return new ExtractInputs(snapshot()).of(feed, date);
    }

    private SnapshotRule rule() {
        return new SnapshotRule(snapshot(), feed);
    }

    private StatusSnapshot snapshot() {
        return StatusSnapshot.of(tx, catalog, clock);
    }

    private boolean isSkipped(LocalDate date) {
        return tx.overrides().isSkipped(subject(), date);
    }

    private Subject subject() {
        return Subject.of(feed.key());
    }

    private ExtractSettings settings() {
        return requireNonNull(feed.extract());
    }
}
