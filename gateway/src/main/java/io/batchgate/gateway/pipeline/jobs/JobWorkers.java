package io.batchgate.gateway.pipeline.jobs;

import io.batchgate.gateway.config.Call;
import io.batchgate.gateway.config.Feeds;
import io.batchgate.gateway.config.Job;
import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.ledger.Alerts;
import io.batchgate.gateway.ledger.BackOff;
import io.batchgate.gateway.ledger.JobRun;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.TaskQueue;
import io.batchgate.gateway.ledger.model.Alert;
import io.batchgate.gateway.ledger.status.JobInputs;
import io.batchgate.naming.Parts;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts a job's runs when their inputs are done, and works them off: one date at a time, oldest first. */
public final class JobWorkers implements TaskQueue.Handler {
    private static final Logger LOG = LoggerFactory.getLogger(JobWorkers.class);

    private final Supplier<Settings> settings;
    private final Ledger ledger;
    private final JobSteps steps;

    public JobWorkers(Supplier<Settings> settings, Ledger ledger, JobSteps steps) {
        this.settings = settings;
        this.ledger = ledger;
        this.steps = steps;
    }

    /** Tells the ledger who follows whom. */
    public void register(LedgerTransaction tx) {
        Map<Subject, List<String>> followers = new HashMap<>();
        for (Job job : settings.get().jobs().all()) {
            for (String id : Set.copyOf(job.after())) {
                Subject subject = settings.get()
                        .feeds()
                        .byId(id)
                        .map(feed -> Subject.of(feed.key()))
                        .orElse(Subject.ofJob(id));
                followers.computeIfAbsent(subject, none -> new ArrayList<>()).add(job.id());
            }
        }
        tx.jobRuns().setFollowers(followers);
    }

    @Override
    public void recover(String worker) {
        List<JobRun> left = ledger.read(tx -> tx.jobRuns().heldBy(worker));
        // To a worker that was frozen just now, its successor's runs look the same.
        if (!left.isEmpty() && ledger.write(tx -> tx.tasks().isHeld())) {
            left.forEach(run -> cutShort(run, "when the gateway stopped"));
        }
    }

    /** The subject is a job's id, after a date to look at or nothing. */
    @Override
    public void run(String subject, String worker) {
        String[] parts = subject.split(" ", 2);
        Optional<Job> found = settings.get().jobs().runnable(parts[1]);
        if (found.isEmpty()) {
            if (ledger.read(tx -> tx.jobRuns().isFollower(parts[1]))) {
                throw new IllegalStateException(
                        "another gateway has the job " + parts[1] + ", which this one's settings lack");
            }
            return;
        }
        Job job = found.get();
        if (!parts[0].isEmpty()) {
            ledger.change(tx -> consider(tx, job, LocalDate.parse(parts[0], DateTimeFormatter.BASIC_ISO_DATE)));
        }
        AtomicBoolean held = new AtomicBoolean(true);
        while (held.get()
                && !ledger.tasks().isStopping()
                && ledger.read(tx -> next(tx, job)).isPresent()) {
            // A reload reaches the next date of a long backfill.
            Optional<Job> now = settings.get().jobs().runnable(job.id());
            if (now.isEmpty()) {
                return;
            }
            ledger.write(tx -> {
                        held.set(tx.tasks().isHeld());
                        return next(tx, job)
                                .filter(run -> held.get())
                                .flatMap(run -> claim(tx, now.get(), run, worker));
                    })
                    .ifPresent(run -> perform(now.get(), run));
        }
    }

    private void consider(LedgerTransaction tx, Job job, LocalDate date) {
        JobInputs inputs = inputs(tx, job, date);
        List<JobRun> earlier = tx.jobRuns().of(job.id(), date);
        if (!settings.get().jobs().hasDate(job.id(), date)
                || !inputs.areReady()
                || tx.overrides().isSkipped(Subject.ofJob(job.id()), date)) {
            return;
        }
        JobRun last = earlier.isEmpty() ? null : earlier.get(earlier.size() - 1);
        if (last == null || last.state() == Step.State.SKIPPED || inputs.outdate(last)) {
            long id = tx.jobRuns().add(job.id(), date, inputs.fingerprint());
            if (job.policy().holdsCorrections() && earlier.stream().anyMatch(run -> run.state() == Step.State.DONE)) {
                tx.jobRuns()
                        .end(
                                id,
                                Step.State.HELD,
                                "what it follows was corrected, and the job holds corrections; release it");
            }
        }
    }

    private Optional<JobRun> next(LedgerTransaction tx, Job job) {
        Subject subject = settings.get()
                .feeds()
                .byId(job.id())
                .map(feed -> Subject.of(feed.key()))
                .orElse(Subject.ofJob(job.id()));
        return tx.overrides().isPaused(subject)
                ? Optional.empty()
                : tx.jobRuns().next(job.id());
    }

    private Optional<JobRun> claim(LedgerTransaction tx, Job job, JobRun run, String worker) {
        JobInputs inputs = inputs(tx, job, run.date());
        if (!inputs.areReady() || inputs.outdate(run)) {
            tx.jobRuns().end(run.id(), Step.State.SKIPPED, "what it follows changed before it could run");
            consider(tx, job, run.date());
            return Optional.empty();
        }
        Optional<String> moved = run.released()
                ? Optional.empty()
                : JobInputs.tableMovedPast(tx, settings.get().feeds(), job, run.date());
        if (moved.isPresent()) {
            tx.jobRuns()
                    .end(
                            run.id(),
                            Step.State.HELD,
                            "the table " + moved.get()
                                    + " has moved past this date; release the job to run it on the table as it is, or skip the date");
            return Optional.empty();
        }
        if (!run.passed().equals(job.digestOfFirst(run.position()))) {
            tx.jobRuns().setPassed(run.id(), job.digestOfFirst(run.position()));
            tx.jobRuns()
                    .end(
                            run.id(),
                            Step.State.HELD,
                            "the steps that it had passed have changed; release it to go on with step "
                                    + (run.position() + 1) + " as it is now, or rerun it from the start");
            return Optional.empty();
        }
        tx.jobRuns().start(run.id(), worker);
        return Optional.of(tx.jobRuns().get(run.id()));
    }

    private void perform(Job job, JobRun claimed) {
        JobRun run = claimed;
        while (run.state() == Step.State.RUNNING && Objects.equals(run.worker(), claimed.worker())) {
            JobRun current = run;
            if (ledger.tasks().isStopping() && current.position() > claimed.position()) {
                // Between two steps, so that the next is not cut short.
                ledger.change(tx -> tx.jobRuns().putBack(current));
                return;
            }
            try {
                if (!ledger.read(tx -> tx.jobRuns().get(current.id())).equals(current)) {
                    return;
                }
                Optional<JobSteps.Result> result =
                        current.position() < job.steps().size()
                                ? Optional.of(steps.perform(job, job.steps().get(current.position()), current.date()))
                                : Optional.empty();
                ledger.change(tx -> record(tx, job, current, result));
            } catch (RuntimeException e) {
                LOG.error("The job {} broke off for {}", job.id(), Parts.format(current.date()), e);
                cutShort(current, "by a fault, which the gateway's log shows");
            }
            run = ledger.read(tx -> tx.jobRuns().get(current.id()));
        }
    }

    private void record(LedgerTransaction tx, Job job, JobRun run, Optional<JobSteps.Result> outcome) {
        if (!tx.jobRuns().get(run.id()).equals(run)) {
            return;
        }
        if (outcome.isPresent()) {
            JobSteps.Result result = outcome.get();
            Call call = job.steps().get(run.position());
            if (result.attempt() != null) {
                tx.jobRuns().addAttempt(run, call.action().name(), result.attempt());
            }
            if (result.fault() != null) {
                fail(tx, run, call, result);
                return;
            }
            tx.jobRuns().passStep(run.id());
            tx.jobRuns().setPassed(run.id(), job.digestOfFirst(run.position() + 1));
        }
        if (run.position() + 1 >= job.steps().size()) {
            tx.jobRuns().end(run.id(), Step.State.DONE, null);
            tx.jobRuns().changed(Subject.ofJob(job.id()), run.date());
            tx.alerts().recover(Subject.ofJob(job.id()), run.date(), alert -> true, "the job is done");
            LedgerTransaction.afterCommit(
                    () -> LOG.info("The job {} is done for {}", job.id(), Parts.format(run.date())));
        }
    }

    /** An extract's alerts are its file's, and so end when that is done. */
    public static Alerts.About about(Feeds feeds, JobRun run) {
        return feeds.byId(run.job())
                .map(feed -> Alerts.About.of(
                        feed.expectedPath(
                                run.date(), feed.names().targets().iterator().next()),
                        feed.id()))
                .orElse(Alerts.About.ofJob(run.job(), run.date()));
    }

    private void fail(LedgerTransaction tx, JobRun run, Call call, JobSteps.Result result) {
        String message = call.action().name() + ": " + result.fault();
        if (result.passing() || run.failures() < call.retries()) {
            tx.jobRuns().retry(run, message, !result.passing(), BackOff.after(run.tries()));
        } else {
            tx.jobRuns().end(run.id(), Step.State.FAILED, message);
            tx.alerts().raise(Alert.Kind.FAILED, about(settings.get().feeds(), run), message);
            LedgerTransaction.afterCommit(
                    () -> LOG.warn("The job {} has failed for {}: {}", run.job(), Parts.format(run.date()), message));
        }
    }

    private void cutShort(JobRun run, String how) {
        boolean repeatable = settings.get()
                .jobs()
                .runnable(run.job())
                .filter(job -> run.position() < job.steps().size()
                        && job.steps().get(run.position()).idempotent())
                .isPresent();
        ledger.change(tx -> {
            if (!tx.jobRuns().get(run.id()).equals(run)) {
                return;
            }
            if (repeatable) {
                tx.jobRuns().retry(run, "it was cut short " + how, false, BackOff.after(run.tries()));
            } else {
                tx.jobRuns()
                        .end(
                                run.id(),
                                Step.State.HELD,
                                "step " + (run.position() + 1) + " was cut short " + how
                                        + ", and may have done its work");
                tx.jobRuns().wake(run.job());
            }
        });
    }

    private JobInputs inputs(LedgerTransaction tx, Job job, LocalDate date) {
        return JobInputs.of(tx, settings.get().feeds(), settings.get().jobs(), job, date);
    }
}
