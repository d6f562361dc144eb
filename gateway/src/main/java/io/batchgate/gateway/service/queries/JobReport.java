package io.batchgate.gateway.service.queries;

import io.batchgate.gateway.config.Catalog;
import io.batchgate.gateway.config.Job;
import io.batchgate.gateway.ledger.JobRun;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.status.Deadlines;
import io.batchgate.gateway.ledger.status.JobInputs;
import java.time.Clock;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a job stands for one business date.
 *
 * @param state that it is waiting, or late if it still is at its deadline; otherwise that of its latest run
 */
public record JobReport(
        String job,
        LocalDate date,
        String state,
        @Nullable String message,
        int runs,
        List<FileReport.Event> history,
        List<FileReport.Attempt> attempts) {
    public static JobReport of(LedgerTransaction tx, Catalog catalog, Job job, LocalDate date, Clock clock) {
        Subject subject = Subject.ofJob(job.id());
        List<JobRun> runs = tx.jobRuns().of(job.id(), date);
        Optional<JobRun> last = runs.stream().reduce((older, newer) -> newer);
        JobInputs inputs = JobInputs.of(tx, catalog.feeds(), catalog.jobs(), job, date);
        String state;
        String message;
        if (tx.overrides().isSkipped(subject, date)
                || (last.isEmpty() && !catalog.jobs().hasDate(job.id(), date))) {
            state = Step.State.SKIPPED.toString();
            message = tx.overrides().isSkipped(subject, date)
                    ? "the date was skipped"
                    : "the job does not have this date";
        } else if (last.isEmpty()
                || last.get().state() == Step.State.SKIPPED
                || (last.get().state() != Step.State.RUNNING && inputs.outdate(last.get()))) {
            Deadlines deadlines = new Deadlines(tx, clock);
            state = last.stream().noneMatch(run -> run.state() == Step.State.DONE)
                            && deadlines.hasPassed(deadlines.due(subject, job.policy(), date))
                    ? "late"
                    : "waiting";
            message = inputs.areReady()
                    ? "what it follows is done; if it does not start, it was added later and needs a rerun"
                    : "for " + String.join(", ", inputs.awaited());
        } else {
            state = last.get().state().toString();
            message = last.get().due() != null && tx.overrides().isPaused(subject)
                    ? "the job is paused"
                    : last.get().message();
        }
        return new JobReport(
                job.id(),
                date,
                state,
                message,
                (int) runs.stream()
                        .filter(run -> run.state() != Step.State.SKIPPED)
                        .count(),
                FileReport.Event.of(tx.overrides().actions(subject), clock.getZone()),
                runs.stream()
                        .flatMap(run -> tx.jobRuns().attempts(run.id()).stream())
                        .map(each -> FileReport.Attempt.of(each.getKey(), each.getValue(), clock.getZone()))
                        .toList());
    }

    public JobReport withoutOutput() {
        return new JobReport(
                job,
                date,
                state,
                message,
                runs,
                history,
                attempts.stream().map(FileReport.Attempt::withoutOutput).toList());
    }

    public boolean isOver() {
        return state.equals(Step.State.DONE.toString()) || state.equals(Step.State.SKIPPED.toString());
    }

    /** Whether nothing more will happen without a person. */
    public boolean isFinal() {
        return isOver() || state.equals(Step.State.FAILED.toString());
    }
}
