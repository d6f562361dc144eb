package io.batchgate.gateway.pipeline.jobs;

import com.google.common.collect.Iterables;
import io.batchgate.gateway.config.Job;
import io.batchgate.gateway.config.Jobs;
import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.ledger.DeferredRuns;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.TaskQueue;
import io.batchgate.gateway.pipeline.loading.LoadAction;
import io.batchgate.gateway.pipeline.steps.WorkerLoop;
import java.time.Clock;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Adds a job's run when its inputs are done for a date, and hands the job to the worker loop. */
public final class JobScheduler implements TaskQueue.Handler {
    private final Supplier<Settings> settings;
    private final Ledger ledger;
    private final JobQueue queue;
    private final LoadAction loads;
    private final Clock clock;
    private final WorkerLoop<JobQueue.Work> loop;

    public JobScheduler(Supplier<Settings> settings, Ledger ledger, JobSteps steps, LoadAction loads) {
        this.loads = loads;
        this.clock = steps.clock();
        this.settings = settings;
        this.ledger = ledger;
        this.queue = new JobQueue(settings, steps, ledger.runningWork());
        this.loop = new WorkerLoop<>(ledger, queue);
    }

    /** Tells the ledger who follows whom. */
    public void register(LedgerTransaction tx) {
        Settings now = settings.get();
        Map<Subject, List<String>> followers = new HashMap<>();
        for (Job job : now.jobs().allRunnable()) {
            Set<String> followed = new HashSet<>(job.after());
            // A job follows itself to go on to its next date, and so that the ledger knows one that follows nothing.
            if (job.inOrder() || job.isClockOnly()) {
                followed.add(job.id());
            }
            for (String id : followed) {
                for (Subject subject : Subject.allOf(now.feeds(), id)) {
                    followers
                            .computeIfAbsent(subject, none -> new ArrayList<>())
                            .add(job.id());
                }
            }
        }
        tx.jobRuns().setFollowers(followers);
        DeferredRuns deferred = tx.jobRuns().deferred();
        for (String id : deferred.jobs()) {
            Job job = now.jobs().byId(id).orElse(null);
            if (job == null) {
                deferred.removeAll(id);
                continue;
            }
            // An edit may have ended the wait.
            List<LocalDate> dates = deferred.dates(id, DeferredRuns.Reason.ORDER);
            for (LocalDate date : job.inOrder() ? Iterables.limit(dates, 1) : dates) {
                deferred.remove(id, DeferredRuns.Reason.ORDER, date);
                tx.jobRuns().review(id, date);
            }
        }
    }

    /** Has the jobs look at the dates whose time has come. */
    public void followClock() {
        Jobs jobs = settings.get().jobs();
        if (!jobs.all().isEmpty() && ledger.read(tx -> new JobClock(tx, jobs, queue, clock).hasWork())) {
            ledger.change(tx -> new JobClock(tx, jobs, queue, clock).advance());
        }
    }

    @Override
    public void recover(String worker) {
        loop.recover(worker);
    }

    /** The subject is a job's id, after a date to look at or nothing. */
    @Override
    public void run(String subject, String worker) {
        String[] parts = subject.split(" ", 2);
        Optional<Job> job = settings.get().jobs().runnable(parts[1]);
        if (job.isEmpty() && ledger.read(tx -> tx.jobRuns().isFollower(parts[1]))) {
            throw new IllegalStateException(
                    "another gateway has the job " + parts[1] + ", which this one's settings lack");
        }
        if (job.isPresent() && !parts[0].isEmpty()) {
            ledger.change(
                    tx -> queue.review(tx, job.get(), LocalDate.parse(parts[0], DateTimeFormatter.BASIC_ISO_DATE)));
        }
        loop.run(parts[1], worker);
        loads.resumeWaiting();
    }
}
