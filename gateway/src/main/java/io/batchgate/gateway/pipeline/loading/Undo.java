package io.batchgate.gateway.pipeline.loading;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import io.batchgate.gateway.config.FeedLoad;
import io.batchgate.gateway.config.FeedTarget;
import io.batchgate.gateway.config.LoadRules;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.ledger.model.VersionState;
import io.batchgate.loader.spi.LoggedLoad;
import io.batchgate.loader.spi.TableChange;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The undoing of an update or delete: it adds to a plan that the files whose rows were changed are loaded again. */
record Undo(LoadPlan plan, Timeline timeline) {
    void add(TimelineFile amendment) throws WarehouseException {
        Optional<Map<Long, Long>> touched = timeline.history().touchedBy(amendment);
        long lost = touched.isPresent() ? reloadFilesOf(touched.get(), amendment) : reloadOwners(amendment);
        if (lost > 0) {
            plan.risks.add(Message.of("pipeline.cannot-undo", amendment.path().fileName(), lost));
        }
    }

    /** Returns how many of the rows no file can bring back. */
    private long reloadFilesOf(Map<Long, Long> touched, TimelineFile amendment) throws WarehouseException {
        Destination destination = timeline.destination();
        Predicate<FilePath> loadsHere = path ->
                destination.sharingTable().stream().anyMatch(load -> load.key().equals(FeedTarget.of(path)));
        SetMultimap<FilePath, Long> ids = HashMultimap.create();
        for (LoggedLoad load : timeline.table().logged(touched.keySet())) {
            FilePath path = Timeline.parse(load.path());
            if (load.here() || loadsHere.test(path)) {
                ids.put(path, load.loadId());
            }
        }
        timeline.records().loadsWithIds(touched.keySet()).stream()
                .filter(load -> !load.rules().mode().amends()
                        && (load.tableId().equals(destination.tableId()) || loadsHere.test(load.path())))
                .forEach(load -> ids.put(load.path(), load.loadId()));
        Map<Long, Long> lost = new HashMap<>(touched);
        for (FilePath path : ids.keySet()) {
            if (reload(path, amendment)) {
                lost.keySet().removeAll(ids.get(path));
            }
        }
        return TableChange.total(lost);
    }

    /** With no record of what it changed, only rows that are wholly one feed's can be made right. */
    private long reloadOwners(TimelineFile amendment) {
        List<FeedLoad> owners = timeline.owners().stream()
                .filter(owner -> owner.rules().overlaps(amendment.rules()))
                .toList();
        owners.forEach(owner -> rebuild(owner, amendment));
        return owners.stream().anyMatch(owner -> amendment.rules().isWithin(owner.rules()))
                ? 0
                : timeline.entry(amendment.path())
                        .map(entry -> entry.rows() - entry.missingKeys())
                        .orElseGet(() ->
                                Objects.requireNonNullElse(amendment.knownStep().rows(), 0L));
    }

    /** Whether a path's rows will be right, by being loaded again or by being gone. */
    private boolean reload(FilePath path, TimelineFile amendment) throws WarehouseException {
        LoadPlan.Removal rows = timeline.appended(path, 0);
        TimelineFile file = rows.file();
        for (FeedLoad owner : timeline.owners()) {
            List<TimelineFile> chain = timeline.chainOf(owner);
            if (!chain.isEmpty() && isMadeBy(owner, chain.get(0).rules(), path, file)) {
                rebuild(owner, amendment);
                return true;
            }
        }
        if (file == null || (file.step() != null && file.step().versionState() == VersionState.WITHDRAWN)) {
            // The rows stay for as long as their own withdrawal is held.
            return timeline.records().steps(path).stream()
                    .noneMatch(step ->
                            step.current() && step.kind() == Step.Kind.UNLOAD && step.state() == Step.State.HELD);
        }
        if (!file.mode().isOrdered() && file.isStored()) {
            plan.removals.put(path, rows);
            plan.writes.add(file);
        }
        return plan.removals.containsKey(path);
    }

    /** Whether a path's rows are a feed's to rebuild: its own, or those that it has loaded in the place of. */
    private static boolean isMadeBy(FeedLoad owner, LoadRules rules, FilePath path, @Nullable TimelineFile file) {
        if (!owner.key().equals(FeedTarget.of(path))) {
            return file != null && file.rules().isWithin(rules);
        }
        return file == null || file.mode().ownsTable() || file.rules().overlaps(rules);
    }

    private void rebuild(FeedLoad owner, TimelineFile amendment) {
        List<TimelineFile> chain = timeline.chainOf(owner);
        if (!chain.isEmpty() && !Chain.baseDate(chain).isAfter(amendment.date())) {
            plan.rebuild(owner, chain, chain);
        }
    }
}
