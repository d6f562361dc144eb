package io.batchgate.gateway.operations.desk;

import io.batchgate.gateway.ledger.JobRun;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.operations.JobReport;
import io.batchgate.gateway.settings.Job;
import io.batchgate.gateway.terms.Role;
import io.batchgate.gateway.terms.Status;
import java.time.LocalDate;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads jobs for the console. */
record JobReader(Survey survey) {
    private static final int MOST_RUNS = 60;
    private static final int LONGEST_PERIOD_DAYS = 366;

    List<JobSheet.Summary> all() {
        return survey.jobs().all().stream().map(this::summary).toList();
    }

    JobSheet read(Job job, @Nullable LocalDate chosen, Role role) {
        LocalDate date = chosen == null ? latestDate(job) : chosen;
        Item item = survey.item(job, date);
        JobReport report = JobReport.of(survey.books(), survey.catalog(), job, date, survey.clock());
        boolean operates = role.includes(Role.OPERATOR);
        return new JobSheet(
                summary(job),
                item,
                operates ? report : report.withoutOutput(),
                job.after().stream()
                        .filter(id -> survey.jobs().hasDate(id, date))
                        .flatMap(id -> survey.items(id, date))
                        .toList(),
                survey.books().jobRuns().newest(job.id(), MOST_RUNS).stream()
                        .map(this::line)
                        .toList(),
                operates && survey.jobs().hasDate(job.id(), date) ? actions(job, item) : Set.of());
    }

    private JobSheet.Summary summary(Job job) {
        return new JobSheet.Summary(
                job.id(),
                job.after(),
                job.steps().stream().map(step -> step.action().name()).toList(),
                Objects.toString(job.care().due(), null),
                job.care().owner(),
                job.care().severity(),
                survey.isPaused(Subject.ofJob(job.id())));
    }

    private LocalDate latestDate(Job job) {
        LocalDate tonight = survey.nightOf(job.care());
        return Stream.iterate(tonight, date -> date.minusDays(1))
                .limit(LONGEST_PERIOD_DAYS)
                .filter(date -> survey.jobs().hasDate(job.id(), date))
                .findFirst()
                .orElse(tonight);
    }

    private JobSheet.Run line(JobRun run) {
        List<Step.Attempt> attempts = survey.books().jobRuns().attempts(run.id()).stream()
                .map(Map.Entry::getValue)
                .toList();
        return new JobSheet.Run(
                run.date(),
                run.state().toString(),
                run.message(),
                attempts.isEmpty() ? null : attempts.get(0).started(),
                attempts.isEmpty() || run.worker() != null
                        ? null
                        : attempts.get(attempts.size() - 1).ended());
    }

    private Set<Action> actions(Job job, Item item) {
        Set<Action> actions = EnumSet.noneOf(Action.class);
        if (item.status() != Status.RUNNING
                && survey.catalog().inputs(survey.books(), job, item.date()).areReady()) {
            actions.add(Action.RERUN);
        }
        if (item.status() == Status.HELD) {
            actions.add(Action.RELEASE);
        }
        if (!item.status().isOver()) {
            actions.add(Action.SKIP);
        }
        return actions;
    }
}
