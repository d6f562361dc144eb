package io.batchgate.gateway.monitoring.retention;

import io.batchgate.gateway.config.FeedTarget;
import io.batchgate.gateway.config.Feeds;
import io.batchgate.gateway.config.Target;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.LoadKey;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Upload;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.ledger.model.VersionState;
import io.batchgate.naming.Extent;
import io.batchgate.naming.FilePath;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Which versions something may still have to read. It works inside one transaction. */
final class NeededVersions {
    private final LedgerTransaction tx;
    private final Feeds feeds;
    private final Map<LoadKey, LocalDate> bases = new HashMap<>();

    NeededVersions(LedgerTransaction tx, Feeds feeds) {
        this.tx = tx;
        this.feeds = feeds;
    }

    boolean has(Version version) {
        TrackedFile file = tx.files().get(version.fileId());
        return version.state() == VersionState.WAITING
                || version.state() == VersionState.HELD
                || tx.versions().of(file.id()).stream().anyMatch(each -> each.state() == VersionState.CHECKING)
                || isBeingWritten(file)
                || tx.steps().of(file.id()).stream()
                        .anyMatch(step -> !step.state().isOver())
                || (Objects.equals(file.acceptedId(), version.id()) && isUnderTable(file.path()));
    }

    /** An open upload may be reading from the one before. */
    private boolean isBeingWritten(TrackedFile file) {
        return file.receivingId() != null
                && tx.uploads().get(file.receivingId()).state() == Upload.State.OPEN;
    }

    /** A replace, upsert or history feed's current rows are rebuilt from its newest full file, and all files that follow it in the table. */
    private boolean isUnderTable(FilePath path) {
        return feeds.loadsOf(path).stream()
                .flatMap(own -> feeds.sharingRows(own.settings())
                        .filter(load -> load.rules().mode().ownsTable()))
                .anyMatch(owner -> !path.folder()
                        .date()
                        .isBefore(bases.computeIfAbsent(
                                tx.loadSlots().keyOf(owner), key -> base(owner.key(), key.slot()))));
    }

    /** The date of the newest full file that has been loaded. */
    private LocalDate base(FeedTarget key, int slot) {
        return tx.files().of(key.feed(), key.target()).stream()
                .filter(file -> file.path().extent() == Extent.ALL && file.acceptedId() != null)
                .sorted(Comparator.comparing(file -> file.path().folder().date(), Comparator.reverseOrder()))
                .filter(file -> tx.steps().of(file.id()).stream()
                        .anyMatch(step -> step.current()
                                && step.kind() == Step.Kind.LOAD
                                && step.slot() == slot
                                && step.state() == Step.State.DONE))
                .map(file -> file.path().folder().date())
                .findFirst()
                .orElse(LocalDate.MIN);
    }

    /** Whether a version is in force, had no steps to take it anywhere, and has not been fetched whole by its target. */
    boolean awaitsFetch(Version version) {
        TrackedFile file = tx.files().get(version.fileId());
        return Objects.equals(file.acceptedId(), version.id())
                && feeds.targetOf(file.path()).filter(Target::mustFetch).isPresent()
                && tx.steps().of(file.id()).stream().noneMatch(step -> step.versionId() == version.id())
                && version.isAllowed(file.path(), feeds)
                && !tx.fetches().isWaived(version.id())
                && !tx.fetches().isWhole(version);
    }
}
