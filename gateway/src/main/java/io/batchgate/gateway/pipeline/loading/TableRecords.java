package io.batchgate.gateway.pipeline.loading;

import io.batchgate.gateway.config.FeedLoad;
import io.batchgate.gateway.config.FeedTarget;
import io.batchgate.gateway.config.Feeds;
import io.batchgate.gateway.config.LoadSettings;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.LoadKey;
import io.batchgate.gateway.ledger.LoadStep;
import io.batchgate.gateway.ledger.TableLoads;
import io.batchgate.gateway.ledger.TableWriters;
import io.batchgate.loader.spi.LoggedLoad;
import io.batchgate.loader.spi.TableName;
import io.batchgate.naming.FilePath;
import java.time.LocalDate;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The ledger as one table sees it. Of a target with several loads, it has only what belongs to the load of this table. */
final class TableRecords {
    private static final int NO_SLOT = -1;

    private final Feeds feeds;
    private final Ledger ledger;
    private final String tableKey;
    private final String tableId;
    private final Map<FeedTarget, Slot> slots = new ConcurrentHashMap<>();

    /** Has no {@code load} if the settings no longer have it. */
    private record Slot(LoadKey key, @Nullable FeedLoad load) {}

    TableRecords(Feeds feeds, Ledger ledger, String tableKey, String tableId) {
        this.feeds = feeds;
        this.ledger = ledger;
        this.tableKey = tableKey;
        this.tableId = tableId;
    }

    LoadKey keyOf(FeedTarget feed) {
        return slotOf(feed).key();
    }

    /** The load by which a path's files come or came into this table. It may have another table by now. */
    Optional<FeedLoad> loadOf(FilePath path) {
        return Optional.ofNullable(slotOf(FeedTarget.of(path)).load());
    }

    /** The table's names for a path's columns. They are the present ones for every file, since its columns may have been renamed. */
    Map<String, String> renamed(FilePath path) {
        return loadOf(path)
                .map(load -> load.settings().renamed())
                .or(() -> writer(FeedTarget.of(path)).map(TableWriters.Writer::renamed))
                .orElse(Map.of());
    }

    /** From a business date on, oldest step first. */
    List<LoadStep> steps(FeedTarget feed, LocalDate first) {
        LoadKey key = keyOf(feed);
        return ledger.read(tx -> tx.loadSteps().of(key, first));
    }

    List<LoadStep> steps(FilePath path) {
        return ledger.read(tx -> tx.loadSteps().of(path)).stream()
                .filter(step -> isHere(path, step.slot()))
                .toList();
    }

    /** The loads of a step's file, oldest first. */
    List<TableLoads.Entry> loads(LoadStep step) {
        return ledger.read(tx -> tx.tableLoads().of(step.fileId(), step.slot()));
    }

    List<TableLoads.Entry> loadsWithIds(Collection<Long> ids) {
        return ledger.read(tx -> tx.tableLoads().withIds(ids)).stream()
                .filter(load -> isHere(load.path(), load.slot()))
                .toList();
    }

    Optional<TableWriters.Writer> writer(FeedTarget feed) {
        LoadKey key = keyOf(feed);
        return ledger.read(tx -> tx.tableWriters().find(key));
    }

    /** A path's entries of the warehouse's log, without those that its target's other loads have made. */
    List<LoggedLoad> own(FilePath path, List<LoggedLoad> logged) {
        if (logged.stream().allMatch(LoggedLoad::here)) {
            return logged;
        }
        Map<String, Integer> attempts = new HashMap<>();
        ledger.read(tx -> tx.loadSteps().of(path)).forEach(step -> attempts.put(step.attemptId(), step.slot()));
        List<TableName> others = feeds.loadsOf(path).stream()
                .map(FeedLoad::settings)
                .filter(load -> !load.tableKey().equals(tableKey))
                .map(LoadSettings::table)
                .toList();
        // A restored ledger may have forgotten the attempt.
        return logged.stream()
                .filter(load -> load.here()
                        || (attempts.containsKey(load.attemptId())
                                ? isHere(path, attempts.get(load.attemptId()))
                                : others.stream()
                                        .noneMatch(table -> table.table()
                                                        .equals(load.table().table())
                                                && (table.schema() == null
                                                        || table.schema()
                                                                .equals(load.table()
                                                                        .schema())))))
                .toList();
    }

    private boolean isHere(FilePath path, int slot) {
        return keyOf(FeedTarget.of(path)).slot() == slot;
    }

    private Slot slotOf(FeedTarget feed) {
        return slots.computeIfAbsent(feed, key -> ledger.read(tx -> find(tx, key)));
    }

    private Slot find(LedgerTransaction tx, FeedTarget feed) {
        Map<Integer, FeedLoad> loads = tx.loadSlots().of(feeds.loadsOf(feed));
        int slot = loads.entrySet().stream()
                .filter(each -> each.getValue().settings().tableKey().equals(tableKey))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElseGet(() -> formerSlot(tx.tableWriters().of(feed), loads.keySet()));
        return new Slot(LoadKey.of(feed, slot), loads.get(slot));
    }

    /** For a target that the settings do not give this table. */
    private int formerSlot(List<TableWriters.Writer> writers, Set<Integer> configured) {
        Set<Integer> all = new HashSet<>(configured);
        writers.forEach(writer -> all.add(writer.key().slot()));
        return writers.stream()
                .filter(writer -> tableId.equals(writer.tableId()))
                .map(writer -> writer.key().slot())
                .findFirst()
                .orElse(all.size() > 1 ? NO_SLOT : all.stream().findAny().orElse(0));
    }
}
