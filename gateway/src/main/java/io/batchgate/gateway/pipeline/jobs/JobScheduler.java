package io.batchgate.gateway.pipeline.jobs;

import io.batchgate.gateway.config.Job;
import io.batchgate.gateway.config.Settings;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.TaskQueue;
import io.batchgate.gateway.pipeline.loading.LoadAction;
import io.batchgate.gateway.pipeline.steps.WorkerLoop;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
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
    private final WorkerLoop<JobQueue.Work> loop;

    public JobScheduler(Supplier<Settings> settings, Ledger ledger, JobSteps steps, LoadAction loads) {
        this.loads = loads;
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
            for (String id : Set.copyOf(job.after())) {
                for (Subject subject : Subject.allOf(now.feeds(), id)) {
                    followers
                            .computeIfAbsent(subject, none -> new ArrayList<>())
                            .add(job.id());
                }
            }
        }
        tx.jobRuns().setFollowers(followers);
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
                    tx -> queue.addIfDue(tx, job.get(), LocalDate.parse(parts[0], DateTimeFormatter.BASIC_ISO_DATE)));
        }
        loop.run(parts[1], worker);
        loads.resumeWaiting();
    }
}
