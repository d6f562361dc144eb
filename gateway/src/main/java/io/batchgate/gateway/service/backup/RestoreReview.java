package io.batchgate.gateway.service.backup;

import io.batchgate.gateway.config.Call;
import io.batchgate.gateway.config.Catalog;
import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.ledger.FileSummary;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.model.Status;
import io.batchgate.gateway.ledger.status.FileStatus;
import io.batchgate.gateway.service.commands.Actor;
import io.batchgate.message.Message;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What was unfinished in a backup may have been done since. A load finds that out by itself, but a command, request or
 * script would run a second time. So after a restore, those that are not idempotent wait for a person.
 */
record RestoreReview(LedgerTransaction tx, Catalog catalog, Actor actor) {
    /** Returns the ids of the feeds and jobs that it has paused. */
    List<String> pauseAll() {
        Set<Subject> busy = new FileStatus(tx, ZoneOffset.UTC)
                .unsettled(Instant.EPOCH)
                .filter(file -> (file.status() != Status.DONE && file.status() != Status.REJECTED)
                        || !tx.steps().areOver(file.fileId()))
                .map(FileSummary::subject)
                .collect(Collectors.toSet());
        Set<String> unfinished = catalog.feeds().all().stream()
                .filter(feed -> busy.contains(Subject.of(feed.key())))
                .map(Feed::id)
                .collect(Collectors.toCollection(TreeSet::new));
        tx.jobRuns().unsettled().forEach(run -> unfinished.add(run.job()));
        unfinished.addAll(tx.jobRuns().awaitingWorker());
        unfinished.addAll(tx.jobRuns().deferred().jobs());
        unfinished.addAll(catalog.jobs().followersOf(unfinished));
        List<String> doubtful = unfinished.stream()
                .filter(id -> calls(id).anyMatch(call -> !call.idempotent()))
                .toList();

        Message reason = Message.of("service.paused-after-restore", actor.name());
        for (String id : doubtful) {
            List<Subject> subjects = Subject.allOf(catalog.feeds(), id);
            subjects.forEach(tx.overrides()::pause);
            tx.overrides().record(subjects.size() > 1 ? Subject.ofSenders(id) : subjects.get(0), reason);
        }
        return doubtful;
    }

    private Stream<Call> calls(String id) {
        return Stream.concat(
                catalog.jobs().byId(id).stream().flatMap(job -> job.steps().stream()),
                catalog.feeds().byId(id).stream()
                        .flatMap(feed -> feed.first().targets().values().stream())
                        .flatMap(
                                target -> Stream.of(target.run(), target.http()).filter(Objects::nonNull)));
    }
}
