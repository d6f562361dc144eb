package io.batchgate.gateway.ports.extract;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.ExtractSettings;
import io.batchgate.gateway.config.ExtractSource;
import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.RelativeTime;
import io.batchgate.gateway.ledger.status.StatusSnapshot;
import io.batchgate.gateway.pipeline.loading.JobBarrier;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/** The rule that an extract which does not depend on the date never files a later date's rows under an earlier one. */
record SnapshotRule(StatusSnapshot snapshot, Feed feed) {

    /** Whether running now would break the rule. */
    boolean isOutdated(LocalDate date) {
        ExtractSettings extract = settings();
        if (extract.dependsOnDate()) {
            return false;
        }
        ExtractSource source = new ExtractSource(snapshot.catalog(), feed);
        boolean written = source.isWrittenByGateway();
        RelativeTime time = dueTime();
        if (!written && time != null && lastDue(time).isAfter(date)) {
            return true;
        }
        if (extract.at() != null && extract.after().isEmpty()) {
            return false;
        }
        return snapshot.tx().extracted().hasRunAfter(feed.id(), date)
                || hasFileAfter(feed, date)
                || hasMovedPast(source, date)
                || (!written && hasInputFileAfter(date));
    }

    /** With no time of its own, an extract is due by its feed's deadline. */
    @Nullable
    RelativeTime dueTime() {
        return settings().at() == null ? feed.policy().due() : settings().at();
    }

    /** The newest business date for which this time has passed. */
    LocalDate lastDue(RelativeTime time) {
        return feed.schedule()
                .before(time.lastPassed(snapshot.now(), snapshot.clock().getZone())
                        .plusDays(1));
    }

    /** Later loads wait only where a table shows one date. Any other table takes a file as soon as it is accepted. */
    private boolean hasMovedPast(ExtractSource source, LocalDate date) {
        JobBarrier barrier = new JobBarrier(snapshot);
        return barrier.tableMovedPast(snapshot.jobs().runnable(feed.id()).orElseThrow(), date)
                        .isPresent()
                || source.loads().stream()
                        .anyMatch(load -> !barrier.showsOneDate(load) && hasFileAfter(load.feed(), date))
                || source.jobs().stream()
                        .anyMatch(job -> snapshot.tx().extracted().hasBegunAfter(job.id(), date));
    }

    /** Such a file is the only sign that a source which others write has gone on. */
    private boolean hasInputFileAfter(LocalDate date) {
        return settings().after().stream()
                .flatMap(id -> snapshot.feeds().byId(id).stream())
                .flatMap(group -> group.senders().stream())
                .anyMatch(input -> hasFileAfter(input, date));
    }

    private boolean hasFileAfter(Feed sender, LocalDate date) {
        return sender.names().targets().stream()
                .flatMap(target -> snapshot.tx().files().of(sender.key(), target).stream())
                .anyMatch(file ->
                        file.acceptedId() != null && file.path().folder().date().isAfter(date));
    }

    private ExtractSettings settings() {
        return requireNonNull(feed.extract());
    }
}
