package io.batchgate.gateway.service.commands;

import io.batchgate.gateway.config.Catalog;
import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.Job;
import io.batchgate.gateway.config.Target;
import io.batchgate.gateway.ledger.JobRun;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.status.JobInputs;
import io.batchgate.gateway.pipeline.steps.StepPlans;
import io.batchgate.gateway.pipeline.steps.StepSequence;
import io.batchgate.gateway.ports.extract.Extractor;
import io.batchgate.naming.Parts;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What an operator does to a feed or job. Each works inside a transaction, and returns a line that says what now follows. */
public record DateInterventions(LedgerTransaction tx, Catalog catalog, Actor actor) {
    public String rerun(String id, LocalDate first, LocalDate last) {
        Subject subject = catalog.subject(id);
        List<String> passedOver = new ArrayList<>();
        int started = 0;
        for (LocalDate date : first.datesUntil(last.plusDays(1)).toList()) {
            boolean listed = first.equals(last) || catalog.jobs().hasDate(id, date);
            Optional<Feed> feed = catalog.feeds().byId(id);
            Optional<String> obstacle = feed.isPresent()
                    ? rerun(feed.get(), date, listed)
                    : rerun(catalog.jobs().byId(id).orElseThrow(), date, listed);
            if (obstacle.isEmpty()) {
                started++;
                tx.overrides().record(subject, actor.did("rerun for " + Parts.format(date)));
            } else if (listed) {
                passedOver.add(Parts.format(date) + ": " + obstacle.get());
            }
        }
        if (started == 0) {
            throw new NothingToDoException("there is nothing of " + id + " to run again"
                    + passedOver.stream().limit(1).map(why -> "; " + why).collect(Collectors.joining()));
        }
        return Stream.concat(
                        Stream.of(id + " is pending for " + started + (started == 1 ? " date" : " dates")),
                        passedOver.stream().map(why -> "Passed over " + why))
                .collect(Collectors.joining("\n"));
    }

    public String skip(String id, LocalDate date) {
        Subject subject = catalog.subject(id);
        if (catalog.jobs()
                .byId(id)
                .flatMap(job -> tx.jobRuns()
                        .latest(id, date)
                        .filter(run -> run.state() == Step.State.DONE
                                && !JobInputs.of(tx, catalog.feeds(), catalog.jobs(), job, date)
                                        .outdate(run)))
                .isPresent()) {
            throw new NothingToDoException(id + " is already done for " + Parts.format(date));
        }
        tx.overrides().skip(subject, date);
        tx.overrides().record(subject, actor.did("skipped " + Parts.format(date)));
        tx.jobRuns()
                .latest(id, date)
                .filter(run -> run.state() != Step.State.RUNNING && run.state() != Step.State.DONE)
                .ifPresent(run -> tx.jobRuns().end(run.id(), Step.State.SKIPPED, actor.did("skipped")));
        tx.jobRuns().changed(subject, date);
        // What a step still has to do for an accepted file is not skipped with its date.
        Set<String> unfinished = catalog.feeds().byId(id).stream()
                .flatMap(feed -> files(feed, date))
                .filter(file -> tx.steps().of(file.id()).stream()
                        .anyMatch(step -> !step.state().isOver()))
                .map(file -> file.path().toString())
                .collect(Collectors.toSet());
        tx.alerts().recover(subject, date, alert -> !unfinished.contains(alert.path()), "the date was skipped");
        // Loads that wait behind this date look at their table again.
        tx.steps().heldLoads(subject).forEach(step -> StepSequence.reopen(tx, step));
        catalog.feeds()
                .byId(id)
                .ifPresent(feed -> files(feed, date).forEach(file -> tx.files().setNotice(file.id(), null, false)));
        return id + " is skipped for " + Parts.format(date);
    }

    public String release(String id, LocalDate date) {
        Subject subject = catalog.subject(id);
        JobRun held = tx.jobRuns()
                .latest(id, date)
                .filter(run -> run.state() == Step.State.HELD)
                .orElseThrow(() -> new NothingToDoException(
                        id + " has no held run for " + Parts.format(date) + "; a feed's file is released by its path"));
        tx.jobRuns().release(held);
        tx.overrides().record(subject, actor.did("released for " + Parts.format(date)));
        return id + " is released for " + Parts.format(date);
    }

    public String pause(String id) {
        Subject subject = catalog.subject(id);
        tx.overrides().pause(subject);
        tx.overrides().record(subject, actor.did("paused"));
        return id + " is paused. What is running goes on to its end, and files are still taken.";
    }

    public String resume(String id) {
        Subject subject = catalog.subject(id);
        tx.overrides().resume(subject);
        tx.overrides().record(subject, actor.did("resumed"));
        tx.steps().wakeDue(subject);
        tx.jobRuns().wake(id);
        return id + " is resumed";
    }

    private Optional<String> rerun(Feed feed, LocalDate date, boolean listed) {
        if (feed.extract() != null) {
            if (listed) {
                Extractor.request(tx, feed, date);
            }
            // An extract with the same content is no new version, so steps that need a person start again too.
            files(feed, date)
                    .filter(file ->
                            tx.steps().of(file.id()).stream().anyMatch(step -> step.state() == Step.State.FAILED))
                    .forEach(this::rerun);
            return listed ? Optional.empty() : Optional.of("it is no business date");
        }
        List<TrackedFile> files = files(feed, date)
                .filter(file -> file.acceptedId() != null
                        || tx.steps().of(file.id()).stream().anyMatch(step -> step.state() == Step.State.FAILED))
                .toList();
        if (files.stream()
                .flatMap(file -> tx.steps().of(file.id()).stream())
                .anyMatch(step -> step.current() && step.approval() == Step.Approval.AWAITED)) {
            return Optional.of("a correction is held; release or withdraw it");
        }
        if (files.stream().anyMatch(this::isRemoved)) {
            return Optional.of("its file was removed after the feed's 'keep'; have it sent again first");
        }
        files.forEach(this::rerun);
        return files.isEmpty() ? Optional.of("no file of this date has been accepted") : Optional.empty();
    }

    private boolean isRemoved(TrackedFile file) {
        return file.acceptedId() != null && tx.versions().get(file.acceptedId()).removed();
    }

    private void rerun(TrackedFile file) {
        tx.history().add(file, actor.did("rerun"));
        if (file.acceptedId() == null) {
            tx.steps().of(file.id()).stream()
                    .filter(step -> step.state() == Step.State.FAILED)
                    .forEach(step -> StepSequence.reopen(tx, step));
            return;
        }
        Target target = catalog.feeds().targetOf(file.path()).orElseThrow();
        StepSequence.begin(
                tx,
                file,
                file.acceptedId(),
                StepPlans.of(
                        target, catalog.deliveries().apply(file.path().folder().target())),
                Step.Approval.RERUN,
                step -> false);
    }

    private Optional<String> rerun(Job job, LocalDate date, boolean listed) {
        JobInputs inputs = JobInputs.of(tx, catalog.feeds(), catalog.jobs(), job, date);
        if (!listed || !inputs.areReady()) {
            return Optional.of("it still waits for " + String.join(", ", inputs.awaited()));
        }
        tx.overrides().unskip(Subject.ofJob(job.id()), date);
        tx.jobRuns().add(job.id(), date, inputs.fingerprint());
        tx.jobRuns().wake(job.id());
        return Optional.empty();
    }

    private Stream<TrackedFile> files(Feed feed, LocalDate date) {
        return feed.targets().keySet().stream().flatMap(target -> tx.files().of(feed.key(), target, date).stream());
    }
}
