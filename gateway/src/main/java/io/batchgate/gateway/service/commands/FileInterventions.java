package io.batchgate.gateway.service.commands;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.Catalog;
import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.Target;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.ledger.model.VersionState;
import io.batchgate.gateway.pipeline.steps.StepPlans;
import io.batchgate.gateway.pipeline.steps.StepSequence;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import java.util.List;
import java.util.Optional;

/** What an operator does to one file. Each works inside a transaction, and returns a line that says what now follows. */
record FileInterventions(LedgerTransaction tx, Catalog catalog, Actor actor) {
    Message recheck(FilePath path) {
        TrackedFile file = file(path);
        Feed feed = catalog.feeds()
                .of(path)
                .orElseThrow(() -> new NothingToDoException(Message.of("service.feed-removed", path)));
        List<Version> versions = tx.versions().of(file.id());
        if (versions.stream()
                        .anyMatch(each -> each.state() == VersionState.CHECKING || each.state() == VersionState.WAITING)
                || file.receivingId() != null) {
            throw new NothingToDoException(Message.of("service.still-arriving", path));
        }
        Version last = versions.stream()
                .filter(each -> each.number() != null || file.acceptedId() != null)
                .reduce((older, newer) -> newer)
                .map(each -> each.state() == VersionState.REPEATED
                        ? tx.versions().get(requireNonNull(file.acceptedId()))
                        : each)
                .orElseThrow(() -> new NothingToDoException(Message.of("service.no-data", path)));
        refuseCopy(path);
        if (last.removed()) {
            throw new NothingToDoException(Message.about(path, Message.of("service.rerun-expired")));
        }
        tx.history().add(file, actor.did(Message.of("service.rechecked")));
        tx.lifecycle().recheck(file, last, feed.definition());
        return Message.of("service.is-rechecked", path);
    }

    Message release(FilePath path) {
        TrackedFile file = file(path);
        List<Step> held = tx.steps().inState(file.id(), Step.State.HELD);
        if (held.isEmpty()) {
            throw new NothingToDoException(Message.of("service.no-held-step", path));
        }
        tx.history().add(file, actor.did(Message.of("service.released")));
        // Letting a correction in is no approval to overrule whatever else may hold it.
        held.forEach(step -> tx.steps()
                .setApproval(
                        step.id(),
                        step.approval() == Step.Approval.AWAITED ? Step.Approval.NONE : Step.Approval.RELEASED));
        held.forEach(step -> StepSequence.reopen(tx, step));
        return Message.of("service.is-released", path);
    }

    Message withdraw(FilePath path) {
        TrackedFile file = file(path);
        if (file.acceptedId() == null) {
            throw new NothingToDoException(Message.of("service.no-accepted-version", path));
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
        return Message.of("service.is-withdrawn", path);
    }

    private void withdraw(TrackedFile file) {
        tx.lifecycle().withdraw(file, actor.did(Message.of("service.withdrawn")));
        Optional<Target.LoadSettings> load =
                catalog.feeds().targetOf(file.path()).map(Target::load);
        List<Step.Plan> unload = load.isEmpty() ? List.of() : List.of(StepPlans.onTable(Step.Kind.UNLOAD, load.get()));
        StepSequence.begin(tx, file, requireNonNull(file.acceptedId()), unload, Step.Approval.NONE, step -> false);
    }

    private void refuseCopy(FilePath path) {
        catalog.feeds().targetOf(path).map(Target::copyOf).ifPresent(original -> {
            throw new NothingToDoException(Message.of("service.is-copy", path.withTarget(original)));
        });
    }

    private TrackedFile file(FilePath path) {
        return tx.files()
                .find(path)
                .orElseThrow(() -> new NothingToDoException(Message.of("service.nothing-arrived", path)));
    }
}
