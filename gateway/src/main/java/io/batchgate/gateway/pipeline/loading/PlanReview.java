package io.batchgate.gateway.pipeline.loading;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.batchgate.gateway.config.FeedTarget;
import io.batchgate.gateway.config.LoadRules;
import io.batchgate.gateway.ledger.LoadStep;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.loader.spi.RowFilter;
import io.batchgate.loader.spi.TableChange;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The search for whatever a plan would lose, before anything is changed. */
final class PlanReview {
    private final LoadStep step;
    private final LoadPlan plan;
    private final Timeline timeline;
    private final Destination destination;
    private final TableChange table;
    /** The rows that each rebuild removes, by their load. */
    private final Map<RowFilter, Map<Long, Long>> cleared = new LinkedHashMap<>();

    /** Where the rows of each of the plan's removals are. */
    private final ListMultimap<FilePath, RowFilter> removed = ArrayListMultimap.create();

    PlanReview(LoadStep step, LoadPlan plan, Timeline timeline) {
        this.step = step;
        this.plan = plan;
        this.timeline = timeline;
        this.destination = timeline.destination();
        this.table = timeline.table();
    }

    /** A file without which the rows of a {@code replace}, {@code upsert} or {@code history} feed cannot be made. No release helps there. */
    Optional<Message> obstacle() {
        // A file that falls behind a gap is needed again once that is filled.
        Stream<TimelineFile> dropped = Stream.concat(
                        plan.rebuilds.values().stream().flatMap(rebuild -> rebuild.before().stream()),
                        plan.rewind == null ? Stream.empty() : plan.rewind.files().stream())
                .filter(file -> plan.outcomes.containsKey(file.path())
                        && plan.outcomes.get(file.path()).state() == Step.State.HELD);
        return Stream.concat(plan.writes.stream().filter(file -> file.mode().ownsTable()), dropped)
                .filter(file -> !file.isStored())
                .findFirst()
                .map(file ->
                        Message.of("pipeline.rebuild-lacks-file", file.path().fileName()));
    }

    /** What a person has to accept before these operations, with counts. */
    List<Message> risks(List<LoadPlan.Operation> operations, List<TimelineFile> amendments)
            throws WarehouseException, IOException {
        List<Message> risks = new ArrayList<>();
        new SettingsChange(step, plan, timeline).risk().ifPresent(risks::add);
        ForgottenEvents forgotten = new ForgottenEvents(timeline);
        forgotten.sinceMove(step.path().folder().date()).ifPresent(risks::add);
        risks.addAll(plan.risks);
        for (LoadPlan.Rebuild rebuild : plan.rebuilds.values()) {
            forgotten.against(rebuild).ifPresent(risks::add);
            reviewRebuild(rebuild, amendments, risks);
        }
        if (plan.rewind != null) {
            reviewRewind(plan.rewind, risks);
        }
        for (LoadPlan.Removal removal : plan.removals.values()) {
            AppendedRows rows = AppendedRows.of(removal, plan, timeline);
            risks.addAll(rows.risks());
            removed.putAll(removal.path(), rows.filters());
            List<TimelineFile> files = Stream.of(
                            Stream.ofNullable(removal.file()),
                            plan.writes.stream().filter(file -> file.path().equals(removal.path())),
                            timeline.amendmentsFrom(removal.path().folder().date()).stream())
                    .flatMap(Function.identity())
                    .toList();
            for (RowFilter filter : rows.filters()) {
                reviewValues(
                        filter,
                        files,
                        destination
                                .records()
                                .loadOf(removal.path())
                                .map(load -> load.settings().recomputed())
                                .orElse(List.of()),
                        risks);
            }
        }
        for (LoadPlan.Operation operation : operations) {
            TimelineFile file = operation.file();
            if (!file.isStored()) {
                risks.add(Message.of("pipeline.replay-lacks-file", file.path().fileName()));
            } else {
                forgotten.against(file).ifPresent(risks::add);
            }
        }
        return risks;
    }

    /** The rows that the rebuilds remove, once {@link #risks} has counted them. */
    Map<RowFilter, Map<Long, Long>> cleared() {
        return cleared;
    }

    /** The same for the appended rows that it removes. */
    ListMultimap<FilePath, RowFilter> removed() {
        return removed;
    }

    private void reviewRebuild(LoadPlan.Rebuild rebuild, List<TimelineFile> amendments, List<Message> risks)
            throws WarehouseException, IOException {
        LoadRules rules = rebuild.rules();
        Set<Long> listed = rebuild.before().stream()
                .map(TimelineFile::loadId)
                .filter(id -> id > 0)
                .collect(Collectors.toSet());
        List<TimelineFile> applied = timeline.amendmentsFrom(Chain.baseDate(rebuild.before()));
        Map<Long, Long> rows = table.count(RowFilter.having(rules.constants()));
        List<RowFilter> filters = new ArrayList<>(List.of(RowFilter.having(rules.constants())));
        cleared.put(filters.get(0), rows);
        // The feed's own rows go too where an edit or an update has left them with other constants.
        if (!rules.constants().isEmpty()
                && (!applied.isEmpty()
                        || rebuild.before().stream()
                                .anyMatch(file -> !file.rules().equals(rules)))) {
            RowFilter own = new RowFilter(Map.of(), null, listed);
            Map<Long, Long> ownRows = table.count(own);
            if (!rows.entrySet().containsAll(ownRows.entrySet())) {
                filters.add(own);
                cleared.put(own, ownRows);
            }
        }
        long foreign = destination.audit().loadId() == null
                ? new RowsWithoutIds(timeline).foreign(rebuild, TableChange.total(rows))
                : foreignByIds(rebuild, rows, listed);
        if (foreign > 0) {
            risks.add(Message.of(
                    "pipeline.loses-rows", foreign, rebuild.owner().feed().id()));
        }
        List<TimelineFile> files = Stream.of(rebuild.before(), rebuild.after(), applied, amendments)
                .flatMap(List::stream)
                .toList();
        for (RowFilter filter : filters) {
            reviewValues(filter, files, rebuild.owner().settings().recomputed(), risks);
        }
    }

    private long foreignByIds(LoadPlan.Rebuild rebuild, Map<Long, Long> rows, Set<Long> listed)
            throws WarehouseException {
        Map<Long, Long> foreign = new HashMap<>(rows);
        foreign.keySet().removeAll(listed);
        if (!foreign.isEmpty()) {
            Set<Long> unknown = Set.copyOf(foreign.keySet());
            // Under a ledger of format 1, an update gave its own id to the rows that it changed.
            table.logged(unknown).stream()
                    .filter(load -> load.here()
                            && destination
                                    .records()
                                    .loadOf(Timeline.parse(load.path()))
                                    .filter(other -> other.rules().mode().amends())
                                    .isPresent())
                    .forEach(load -> foreign.remove(load.loadId()));
            table.appliedAnywhere(unknown).stream()
                    .filter(file -> isAccountedFor(Timeline.parse(file.path()), rebuild))
                    .forEach(file -> foreign.remove(file.loadId()));
            timeline.records().loadsWithIds(unknown).stream()
                    .filter(load -> load.rules().mode().ownsTable()
                            && FeedTarget.of(load.path()).equals(rebuild.owner().key()))
                    .forEach(load -> foreign.remove(load.loadId()));
        }
        return TableChange.total(foreign);
    }

    /** A restored ledger may not know a later file, whose rows no rebuild would bring back. */
    private boolean isAccountedFor(FilePath path, LoadPlan.Rebuild rebuild) {
        return FeedTarget.of(path).equals(rebuild.owner().key())
                && (!path.folder().date().isAfter(Chain.baseDate(rebuild.after()))
                        || !timeline.records().steps(path).isEmpty());
    }

    private void reviewRewind(LoadPlan.Rewind rewind, List<Message> risks) throws WarehouseException, IOException {
        Set<String> written = written(
                Stream.of(
                                plan.writes,
                                rewind.files(),
                                plan.basis(file -> file.date().isBefore(rewind.first())))
                        .flatMap(Collection::stream)
                        .toList(),
                destination.load().settings().recomputed());
        addLosses(timeline.periods(destination.load().rules()).filledBeyond(written, rewind.first()), risks);
    }

    private void reviewValues(RowFilter rows, List<TimelineFile> files, List<String> recomputed, List<Message> risks)
            throws WarehouseException, IOException {
        addLosses(table.filledBeyond(written(files, recomputed), rows), risks);
    }

    private Set<String> written(List<TimelineFile> files, List<String> recomputed)
            throws WarehouseException, IOException {
        Set<String> written = new HashSet<>(recomputed);
        written.addAll(timeline.columns().writtenBy(files));
        files.forEach(file -> written.addAll(file.rules().audit().names()));
        written.addAll(
                timeline.columns().writtenBy(timeline.earlierOf(step).stream().toList()));
        return written;
    }

    private static void addLosses(List<TableChange.FilledColumn> columns, List<Message> risks) {
        columns.forEach(column -> risks.add(Message.of("pipeline.loses-values", column.name(), column.rows())));
    }
}
