package io.batchgate.gateway.service.queries;

import io.batchgate.gateway.config.Job;
import io.batchgate.gateway.ledger.JobRun;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.model.JobState;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.ledger.status.JobStatus;
import io.batchgate.gateway.ledger.status.StatusSnapshot;
import io.batchgate.message.Message;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a job stands for one business date, and how that came about. */
public record JobReport(
        String job,
        LocalDate date,
        JobState state,
        @Nullable Message message,
        int runs,
        List<FileReport.Event> history,
        List<FileReport.Attempt> attempts) {
    static JobReport of(StatusSnapshot snapshot, Job job, LocalDate date) {
        LedgerTransaction tx = snapshot.tx();
        ZoneId zone = snapshot.clock().getZone();
        JobStatus status = snapshot.status(job, date);
        List<JobRun> runs = tx.jobRuns().of(job.id(), date);
        return new JobReport(
                job.id(),
                date,
                status.state(),
                status.message(),
                (int) runs.stream()
                        .filter(run -> run.state() != Step.State.SKIPPED)
                        .count(),
                FileReport.Event.of(tx.overrides().actions(Subject.ofJob(job.id())), zone),
                runs.stream()
                        .flatMap(run -> tx.jobRuns().attempts(run.id()).stream())
                        .map(each -> FileReport.Attempt.of(each.getKey(), each.getValue(), zone))
                        .toList());
    }

    public boolean isOver() {
        return state.isOver();
    }

    public boolean isFinal() {
        return state.isFinal();
    }

    JobReport withoutValues() {
        return new JobReport(
                job,
                date,
                state,
                message == null ? null : message.withoutValues(),
                runs,
                history,
                attempts.stream().map(FileReport.Attempt::withoutOutput).toList());
    }
}
