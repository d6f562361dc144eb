package io.batchgate.gateway.service.commands;

import io.batchgate.gateway.config.Catalog;
import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.Job;
import io.batchgate.gateway.config.Target;
import io.batchgate.gateway.ledger.JobRun;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.model.JobState;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.ledger.status.JobInputs;
import io.batchgate.gateway.ledger.status.JobStatus;
import io.batchgate.gateway.ledger.status.StatusSnapshot;
import io.batchgate.gateway.pipeline.steps.StepPlans;
import io.batchgate.gateway.pipeline.steps.StepSequence;
import io.batchgate.gateway.ports.extract.ExtractRequests;
import io.batchgate.message.Message;
import io.batchgate.naming.Parts;
import java.time.Clock;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What an operator does to a feed or job. Each works inside a transaction, and returns a line that says what now follows. */
record DateInterventions(LedgerTransaction tx, Catalog catalog, Actor actor, Clock clock) {
    Message rerun(String id, LocalDate first, LocalDate last) {
        Subject subject = subject(id);
        List<Message> passedOver = new ArrayList<>();
        int started = 0;
        for (LocalDate date : first.datesUntil(last.plusDays(1)).toList()) {
            boolean listed = first.equals(last) || catalog.jobs().hasDate(id, date);
            Optional<Feed> feed = catalog.feeds().byId(id);
            Optional<Message> obstacle = feed.isPresent()
                    ? rerun(feed.get(), date, last, listed)
                    : rerun(catalog.jobs().byId(id).orElseThrow(), date, listed);
            if (obstacle.isEmpty()) {
                started++;
                tx.overrides().record(subject, actor.did(Message.of("service.rerun-for", Parts.format(date))));
            } else if (listed) {
                passedOver.add(Message.about(Parts.format(date), obstacle.get()));
            }
        }
        if (started == 0) {
            throw new NothingToDoException(Message.clauses(Stream.concat(
                            Stream.of(Message.of("service.nothing-to-rerun", id)),
                            passedOver.stream().limit(1))
                    .toList()));
        }
        return Message.lines(Stream.concat(
                        Stream.of(Message.of("service.rerun-pending", id, started)),
                        passedOver.stream().map(why -> Message.of("service.passed-over", why)))
                .toList());
    }

    Message skip(String id, LocalDate date) {
        Subject subject = subject(id);
        Optional<Job> job = catalog.jobs().byId(id);
        if (job.isPresent() && snapshot().status(job.get(), date).state() == JobState.DONE) {
            throw new NothingToDoException(Message.of("service.already-done", id, Parts.format(date)));
        }
        tx.overrides().skip(subject, date);
        tx.overrides().record(subject, actor.did(Message.of("service.skipped-date", Parts.format(date))));
        tx.jobRuns()
                .latest(id, date)
                .filter(run -> run.state() != Step.State.RUNNING && run.state() != Step.State.DONE)
                .ifPresent(run ->
                        tx.jobRuns().end(run.id(), Step.State.SKIPPED, actor.did(Message.of("service.skipped"))));
        tx.jobRuns().changed(subject, date);
        // What a step still has to do for an accepted file is not skipped with its date.
        Set<String> unfinished = catalog.feeds().byId(id).stream()
                .flatMap(feed -> files(feed, date))
                .filter(file -> !tx.steps().areOver(file.id()))
                .map(file -> file.path().toString())
                .collect(Collectors.toSet());
        tx.alerts()
                .recover(subject, date, alert -> !unfinished.contains(alert.path()), Message.of("ledger.date-skipped"));
        // Loads that wait behind this date look at their table again.
        tx.steps().heldLoads(subject).forEach(step -> StepSequence.reopen(tx, step));
        catalog.feeds().byId(id).ifPresent(feed -> files(feed, date).forEach(tx.lifecycle()::clearNotice));
        return Message.of("service.is-skipped", id, Parts.format(date));
    }

    Message release(String id, LocalDate date) {
        Subject subject = subject(id);
        JobRun held = tx.jobRuns()
                .latest(id, date)
                .filter(run -> run.state() == Step.State.HELD)
                .orElseThrow(() -> new NothingToDoException(Message.of("service.no-held-run", id, Parts.format(date))));
        tx.jobRuns().release(held);
        tx.overrides().record(subject, actor.did(Message.of("service.released-for", Parts.format(date))));
        return Message.of("service.is-released-for", id, Parts.format(date));
    }

    Message pause(String id) {
        Subject subject = subject(id);
        tx.overrides().pause(subject);
        tx.overrides().record(subject, actor.did(Message.of("service.paused")));
        return Message.of("service.is-paused", id);
    }

    Message resume(String id) {
        Subject subject = subject(id);
        tx.overrides().resume(subject);
        tx.overrides().record(subject, actor.did(Message.of("service.resumed")));
        tx.steps().wakeDue(subject);
        tx.jobRuns().wake(id);
        return Message.of("service.is-resumed", id);
    }

    private Optional<Message> rerun(Feed feed, LocalDate date, LocalDate last, boolean listed) {
        ExtractRequests extracts = new ExtractRequests(tx, feed, clock);
        if (feed.extract() != null && listed && extracts.rerun(date, last)) {
            // An extract with the same content is no new version, so steps that need a person start again too.
            files(feed, date).filter(this::hasFailed).forEach(this::rerun);
            return Optional.empty();
        }
        if (feed.extract() != null && files(feed, date).allMatch(file -> file.acceptedId() == null)) {
            return Optional.of(extracts.refusal(date));
        }
        List<TrackedFile> files = files(feed, date)
                .filter(file -> file.acceptedId() != null || hasFailed(file))
                .toList();
        if (files.stream()
                .flatMap(file -> tx.steps().of(file.id()).stream())
                .anyMatch(step -> step.current() && step.approval() == Step.Approval.AWAITED)) {
            return Optional.of(Message.of("service.correction-held"));
        }
        if (files.stream().anyMatch(this::isRemoved)) {
            return Optional.of(Message.of("service.rerun-expired"));
        }
        files.forEach(this::rerun);
        return files.isEmpty() ? Optional.of(Message.of("service.nothing-accepted")) : Optional.empty();
    }

    private boolean hasFailed(TrackedFile file) {
        return !tx.steps().inState(file.id(), Step.State.FAILED).isEmpty();
    }

    private boolean isRemoved(TrackedFile file) {
        return file.acceptedId() != null && tx.versions().get(file.acceptedId()).removed();
    }

    private void rerun(TrackedFile file) {
        tx.history().add(file, actor.did(Message.of("service.rerun")));
        if (file.acceptedId() == null) {
            tx.steps().inState(file.id(), Step.State.FAILED).forEach(step -> StepSequence.reopen(tx, step));
            return;
        }
        Target target = catalog.feeds().targetOf(file.path()).orElseThrow();
        List<Step.Plan> plans = StepPlans.of(
                target, catalog.deliveries().apply(file.path().folder().target()));
        StepSequence.begin(tx, file, file.acceptedId(), plans, Step.Approval.RERUN, step -> false);
    }

    private Optional<Message> rerun(Job job, LocalDate date, boolean listed) {
        JobInputs inputs = snapshot().inputs(job, date);
        if (!listed || !inputs.areReady()) {
            return Optional.of(JobStatus.awaiting(inputs.awaited()));
        }
        tx.overrides().unskip(Subject.ofJob(job.id()), date);
        tx.jobRuns().add(job.id(), date, inputs.fingerprint());
        tx.jobRuns().wake(job.id());
        return Optional.empty();
    }

    private Subject subject(String id) {
        catalog.requireId(id);
        return Subject.of(catalog.feeds(), id);
    }

    private StatusSnapshot snapshot() {
        return StatusSnapshot.of(tx, catalog, clock);
    }

    private Stream<TrackedFile> files(Feed feed, LocalDate date) {
        return feed.targets().keySet().stream().flatMap(target -> tx.files().of(feed.key(), target, date).stream());
    }
}
