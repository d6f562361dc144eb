package io.batchgate.gateway.pipeline.jobs;

import static io.batchgate.gateway.ledger.DeferredRuns.Reason.TIME;
import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.Job;
import io.batchgate.gateway.config.Jobs;
import io.batchgate.gateway.ledger.DeferredRuns;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.status.Deadlines;
import java.time.Clock;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What starts the dates that wait for a job's {@code at}. The ledger keeps dates and not times, so an edit of the time or
 * the zone, an outage and a step of the clock need no repair. It works inside a transaction.
 */
record JobClock(LedgerTransaction tx, Jobs jobs, JobQueue queue, Clock clock) {
    /** So that a clock that is years ahead, or an early {@code since}, sets off no flood. */
    private static final int MOST_MISSED_DATES = 35;

    boolean hasWork() {
        return timedJobs().anyMatch(job -> {
            LocalDate last = lastDue(job);
            List<LocalDate> waiting = tx.jobRuns().deferred().dates(job.id(), TIME);
            return waiting.stream().anyMatch(date -> !date.isAfter(last))
                    || (job.isClockOnly() && !waiting.contains(last.plusDays(1)));
        });
    }

    void advance() {
        timedJobs().forEach(this::advance);
    }

    private void advance(Job job) {
        DeferredRuns deferred = tx.jobRuns().deferred();
        LocalDate last = lastDue(job);
        List<LocalDate> waiting = deferred.dates(job.id(), TIME);
        List<LocalDate> due =
                waiting.stream().filter(date -> !date.isAfter(last)).toList();
        due.forEach(date -> deferred.remove(job.id(), TIME, date));
        SortedSet<LocalDate> dates = new TreeSet<>(due);
        if (job.isClockOnly()) {
            // These have no inputs to wait for, so only those with a run, such as an early one, are sure to be wanted.
            dates.removeIf(date -> tx.jobRuns().latest(job.id(), date).isEmpty());
            dates.addAll(unstarted(job, waiting, last));
            // The next day is always listed. After an outage it tells where the missed dates begin.
            deferred.add(job.id(), TIME, last.plusDays(1));
        }
        // All in one change, so that missed dates run oldest first.
        dates.forEach(date -> queue.review(tx, job, date));
        if (!dates.isEmpty()) {
            tx.jobRuns().wake(job.id());
        }
    }

    /** The dates that the clock alone has to start. A new job begins at its {@code since}, or with today's run. */
    private List<LocalDate> unstarted(Job job, List<LocalDate> waiting, LocalDate last) {
        int delay = requireNonNull(job.at()).days();
        LocalDate since = job.policy().since();
        LocalDate begun = since != null
                ? since
                : new Deadlines(tx, clock)
                        .since(Subject.ofJob(job.id()), job.policy())
                        .minusDays(delay);
        LocalDate from = waiting.isEmpty()
                ? Objects.requireNonNullElse(since, LocalDate.now(clock).minusDays(delay))
                : waiting.get(0);
        return Stream.iterate(last, date -> !date.isBefore(from) && !date.isBefore(begun), date -> date.minusDays(1))
                .filter(job.schedule()::has)
                .limit(MOST_MISSED_DATES)
                .filter(date -> tx.jobRuns().latest(job.id(), date).isEmpty())
                .toList();
    }

    /** A job whose time was removed may still have dates that waited for it. */
    private Stream<Job> timedJobs() {
        Set<String> deferring = Set.copyOf(tx.jobRuns().deferred().jobs());
        return jobs.all().stream().filter(job -> job.isClockOnly() || deferring.contains(job.id()));
    }

    private LocalDate lastDue(Job job) {
        return job.at() == null ? LocalDate.MAX : job.at().lastPassed(clock.instant(), clock.getZone());
    }
}
