package io.batchgate.gateway.pipeline.loading;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import io.batchgate.gateway.config.FeedLoad;
import io.batchgate.gateway.config.FeedTarget;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.LoadStep;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.loader.spi.LoggedLoad;
import io.batchgate.loader.spi.RowFilter;
import io.batchgate.loader.spi.TableChange;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.naming.FilePath;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The carrying out of one plan, in the table's transaction. It leaves in the ledger what later plans need to know. */
final class PlanRun {
    private record Made(
            TimelineFile file, long loadId, @Nullable Map<Long, Long> touched) {}

    private final LoadStep step;
    private final LoadPlan plan;
    private final Timeline timeline;
    private final TableChange table;
    private final Set<Long> removedIds = new HashSet<>();
    private final List<Made> made = new ArrayList<>();
    private final Map<FilePath, TableChange.Applied> applied = new HashMap<>();
    private final DifferenceLoad differences;
    private long removedRows;

    /** Of the table after the last file. */
    private @Nullable String fingerprint;

    /** See {@link RowsWithoutIds#own}. */
    private @Nullable Long ownRows;

    PlanRun(LoadStep step, LoadPlan plan, Timeline timeline) {
        this.step = step;
        this.plan = plan;
        this.timeline = timeline;
        this.table = timeline.table();
        this.differences = new DifferenceLoad(timeline);
    }

    /** Takes {@code cleared} as the rows that the plan's rebuilds remove, and {@code removed} as those of its removals. */
    void perform(
            Map<RowFilter, Map<Long, Long>> cleared,
            ListMultimap<FilePath, RowFilter> removed,
            List<LoadPlan.Operation> operations)
            throws WarehouseException, IOException {
        RowsWithoutIds withoutIds = new RowsWithoutIds(timeline);
        FeedLoad counted =
                operations.isEmpty() ? null : withoutIds.countedOwner().orElse(null);
        long foreign = counted == null || plan.rebuilds.containsKey(counted.key())
                ? 0
                : withoutIds.count(counted) - withoutIds.own(counted);
        write(cleared, removed, operations);
        ownRows = counted == null || made.isEmpty() ? null : withoutIds.count(counted) - Math.max(0, foreign);
    }

    private void write(
            Map<RowFilter, Map<Long, Long>> cleared,
            ListMultimap<FilePath, RowFilter> removed,
            List<LoadPlan.Operation> operations)
            throws WarehouseException, IOException {
        TableChange.Applied shortcut = differences.replace(plan, operations).orElse(null);
        if (plan.rewind != null) {
            new HistoryRun(plan, timeline).rewind(plan.rewind);
        }
        for (Map.Entry<RowFilter, Map<Long, Long>> rows : cleared.entrySet()) {
            if (shortcut == null) {
                table.remove(rows.getKey(), TableChange.total(rows.getValue()));
            }
            removedIds.addAll(rows.getValue().keySet());
        }
        removedIds.remove(TableChange.NO_LOAD);
        for (LoadPlan.Removal removal : plan.removals.values()) {
            long rows = 0;
            for (RowFilter filter : removed.get(removal.path())) {
                rows += table.remove(filter, removal.rows());
            }
            removedRows = removal.path().equals(step.path()) ? rows : removedRows;
            removedIds.addAll(removal.loadIds());
        }
        for (FilePath path :
                Iterables.concat(timeline.stale(), Lists.transform(outdatedEntries(), TimelineFile::path))) {
            if (shortcut == null || !path.toString().equals(shortcut.path())) {
                table.unlist(path.toString());
            }
        }
        if (step.kind() == Step.Kind.UNLOAD
                && plan.governed.stream().noneMatch(file -> file.path().equals(step.path()))) {
            forget();
        }
        if (shortcut != null) {
            note(operations.get(0).file(), shortcut, null);
        }
        for (LoadPlan.Operation operation : Iterables.skip(operations, shortcut == null ? 0 : 1)) {
            apply(operation);
        }
        if (!made.isEmpty()) {
            fingerprint = differences.fingerprintAfter(lastMade().file()).orElse(null);
        }
        if (plan.idle != null) {
            made.add(new Made(plan.idle, 0, Map.of()));
        }
    }

    /** What this run has applied for a path, or else what the table had. */
    Optional<TableChange.Applied> entry(FilePath path) {
        return Optional.ofNullable(applied.get(path)).or(() -> timeline.entry(path));
    }

    /** The files of other steps that this run has applied again. */
    List<TimelineFile> replayed() {
        return made.stream()
                .map(Made::file)
                .filter(file -> file.mode().amends() && !file.path().equals(step.path()))
                .toList();
    }

    boolean hasWritten() {
        return !made.isEmpty();
    }

    long highestId() {
        return made.stream().mapToLong(Made::loadId).max().orElse(0);
    }

    /** The newest version of the step's feed that has now been loaded. */
    long newestVersion() {
        return made.stream()
                .map(Made::file)
                .filter(file -> FeedTarget.of(file.path()).equals(FeedTarget.of(step.path())))
                .mapToLong(file -> file.knownStep().versionId())
                .max()
                .orElse(0);
    }

    void record(LedgerTransaction tx) {
        for (Made load : made) {
            LoadStep of = load.file().knownStep();
            tx.tableLoads()
                    .add(
                            of.fileId(),
                            of.slot(),
                            of.versionId(),
                            timeline.destination().tableId(),
                            load.loadId(),
                            load.file().rules(),
                            load.touched());
        }
        if (ownRows != null) {
            Made last = Collections.max(made, Comparator.comparingLong(Made::loadId));
            tx.tableLoads()
                    .setOwnRows(
                            last.file().knownStep().fileId(),
                            last.file().knownStep().slot(),
                            last.loadId(),
                            ownRows);
        }
        if (fingerprint != null) {
            Made last = lastMade();
            tx.tableLoads()
                    .setFingerprint(
                            last.file().knownStep().fileId(),
                            last.file().knownStep().slot(),
                            last.loadId(),
                            fingerprint);
        }
    }

    /** The listed files that no longer stand in the table as they are listed. */
    private List<TimelineFile> outdatedEntries() {
        Destination destination = timeline.destination();
        List<TimelineFile> outdated = new ArrayList<>(plan.rewind == null ? List.of() : plan.rewind.files());
        if (plan.undoesEarlier || plan.removals.containsKey(step.path())) {
            outdated.addAll(timeline.listed(step.path()::equals));
        }
        if (destination.hasNewRules() && step.kind() == Step.Kind.LOAD) {
            timeline
                    .listed(path ->
                            FeedTarget.of(path).equals(destination.load().key()))
                    .stream()
                    .filter(file -> file.mode().ownsTable())
                    .forEach(outdated::add);
        }
        for (LoadPlan.Rebuild rebuild : plan.rebuilds.values()) {
            LocalDate base = Chain.baseDate(rebuild.after());
            timeline.listed(path -> true).stream()
                    .filter(file -> file.mode().amends()
                            ? file.date().isBefore(base) && file.rules().isWithin(rebuild.rules())
                            : FeedTarget.of(file.path()).equals(rebuild.owner().key())
                                    || file.rules().isWithin(rebuild.rules()))
                    .forEach(outdated::add);
        }
        return outdated;
    }

    /** Under an earlier name of the table too, unless the rows are still there. */
    private void forget() throws WarehouseException {
        boolean hadRows = removedRows > 0 || !plan.rebuilds.isEmpty();
        table.forget(timeline.logged(step.path()).stream()
                .filter(load -> load.here() || (hadRows && removedIds.contains(load.loadId())))
                .map(LoggedLoad::loadId)
                .collect(Collectors.toSet()));
    }

    private void apply(LoadPlan.Operation operation) throws WarehouseException, IOException {
        TimelineFile file = operation.file();
        if (!file.isStored()) {
            // A person has accepted that it is left out. It stays listed, so that the next late file is held too.
            return;
        }
        LoadRoute.Input input = timeline.destination().route().of(file);
        switch (file.mode()) {
            case APPEND -> note(file, table.append(input.load(), input.rows()), null);
            case REPLACE, UPSERT ->
                note(
                        file,
                        file.isFull()
                                ? table.insert(input.load(), input.rows())
                                : table.merge(input.load(), input.rows()),
                        null);
            case HISTORY ->
                note(
                        file,
                        new HistoryRun(plan, timeline)
                                .apply(
                                        file,
                                        input,
                                        made.isEmpty() ? null : lastMade().file()),
                        null);
            case UPDATE, DELETE -> {
                Map<TimelineFile, Long> written = new HashMap<>();
                made.forEach(load -> written.put(load.file(), load.loadId()));
                AmendmentRun.Result result =
                        new AmendmentRun(step, plan, timeline, removedIds).apply(operation, input, written);
                note(file, result.applied(), result.touched());
            }
        }
    }

    private Made lastMade() {
        return made.get(made.size() - 1);
    }

    private void note(TimelineFile file, TableChange.Applied result, @Nullable Map<Long, Long> touched) {
        applied.put(file.path(), result);
        made.add(new Made(file, result.loadId(), touched));
    }
}
