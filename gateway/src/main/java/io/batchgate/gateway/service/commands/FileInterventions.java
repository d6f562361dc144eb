package io.batchgate.gateway.service.commands;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.Catalog;
import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.Target;
import io.batchgate.gateway.intake.Pairing;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.pipeline.steps.StepPlans;
import io.batchgate.gateway.pipeline.steps.StepSequence;
import io.batchgate.naming.FilePath;
import java.util.List;

/** What an operator does to one file. Each works inside a transaction, and returns a line that says what now follows. */
record FileInterventions(LedgerTransaction tx, Catalog catalog, Actor actor) {
    String recheck(FilePath path) {
        TrackedFile file = file(path);
        Feed feed = catalog.feeds()
                .of(path)
                .orElseThrow(() -> new NothingToDoException("the settings no longer have the feed of " + path));
        List<Version> versions = tx.versions().of(file.id());
        if (versions.stream()
                        .anyMatch(
                                each -> each.state() == Version.State.CHECKING || each.state() == Version.State.WAITING)
                || file.receivingId() != null) {
            throw new NothingToDoException(
                    path + " is still on its way in; recheck it once it is accepted or rejected");
        }
        Version last = versions.stream()
                .filter(each -> each.number() != null || file.acceptedId() != null)
                .reduce((older, newer) -> newer)
                .map(each -> each.state() == Version.State.REPEATED
                        ? tx.versions().get(requireNonNull(file.acceptedId()))
                        : each)
                .orElseThrow(() -> new NothingToDoException("no data has come under " + path));
        refuseCopy(path);
        if (last.removed()) {
            throw new NothingToDoException(path + " was removed after the feed's 'keep'; have it sent again first");
        }
        tx.history().add(file, actor.did("rechecked"));
        Pairing.recheck(tx, file, last, feed.definition());
        return path + " is being checked again";
    }

    String release(FilePath path) {
        TrackedFile file = file(path);
        List<Step> held = tx.steps().of(file.id()).stream()
                .filter(step -> step.state() == Step.State.HELD)
                .toList();
        if (held.isEmpty()) {
            throw new NothingToDoException(path + " has no held step; for a failed one, use rerun");
        }
        tx.history().add(file, actor.did("released"));
        // Letting a correction in is no leave to overrule whatever else may hold it.
        held.forEach(step -> tx.steps()
                .setApproval(
                        step.id(),
                        step.approval() == Step.Approval.AWAITED ? Step.Approval.NONE : Step.Approval.RELEASED));
        held.forEach(step -> StepSequence.reopen(tx, step));
        return path + " is released";
    }

    String withdraw(FilePath path) {
        TrackedFile file = file(path);
        if (file.acceptedId() == null) {
            throw new NothingToDoException(path + " has no accepted version");
        }
        withdraw(file);
        catalog.feeds()
                .of(path)
                .ifPresent(feed -> feed.names().copies().forEach((copy, original) -> {
                    if (original.equals(path.folder().target())) {
                        tx.files()
                                .find(path.withTarget(copy))
                                .filter(each -> each.acceptedId() != null)
                                .ifPresent(this::withdraw);
                    }
                }));
        return path + " is withdrawn. What a target has already fetched or been sent stays with it.";
    }

    private void withdraw(TrackedFile file) {
        String deed = actor.did("withdrawn");
        tx.versions().withdrawAll(file.id());
        tx.files().setNotice(file.id(), deed, false);
        tx.files().setAccepted(file.id(), null);
        tx.history().add(file, deed);
        List<Step.Plan> unload = catalog
                .feeds()
                .targetOf(file.path())
                .map(Target::load)
                .map(load -> StepPlans.onTable(Step.Kind.UNLOAD, load))
                .stream()
                .toList();
        StepSequence.begin(tx, file, requireNonNull(file.acceptedId()), unload, Step.Approval.NONE, step -> false);
    }

    private void refuseCopy(FilePath path) {
        catalog.feeds().targetOf(path).map(Target::copyOf).ifPresent(original -> {
            throw new NothingToDoException("this is a copy; recheck " + path.withTarget(original));
        });
    }

    private TrackedFile file(FilePath path) {
        return tx.files().find(path).orElseThrow(() -> new NothingToDoException("nothing has come under " + path));
    }
}
