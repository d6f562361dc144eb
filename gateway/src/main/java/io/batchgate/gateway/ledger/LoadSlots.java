package io.batchgate.gateway.ledger;

import io.batchgate.gateway.config.LoadMode;
import io.batchgate.gateway.config.FeedLoad;
import io.batchgate.gateway.config.LoadSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The table that numbers the loads of each feed and target. Settings give a load no id, and may rename its table or move it
 * in their list. Its steps and records keep their meaning through its slot.
 */
public record LoadSlots(LedgerSql sql) {
    private record Slot(int number, String name, @Nullable String mode, boolean inUse) {}

    /** In this order: the same table, another table in the same mode, and the only load, unless it was or is a history. */
    private enum Match {
        NAME,
        MODE,
        ALONE
    }

    /** Takes all loads of one feed and target, and gives them by their slots, in the same order. */
    public Map<Integer, FeedLoad> of(List<FeedLoad> loads) {
        return loads.isEmpty() ? Map.of() : assign(loads, stored(loads.get(0)));
    }

    /** The same, for loads that are about to get steps. */
    public Map<Integer, FeedLoad> fix(List<FeedLoad> loads) {
        if (loads.isEmpty()) {
            return Map.of();
        }
        List<Slot> stored = stored(loads.get(0));
        Map<Integer, FeedLoad> assigned = assign(loads, stored);
        Set<Slot> wanted = new HashSet<>();
        assigned.forEach((number, load) -> wanted.add(
                new Slot(number, load.settings().name(), load.rules().mode().name(), true)));
        if (!wanted.equals(stored.stream().filter(Slot::inUse).collect(Collectors.toSet()))) {
            Subject subject = Subject.of(loads.get(0).feed().key());
            String target = loads.get(0).target();
            sql.update("update load_slot set in_use = 0 where subject = ? and target = ?", subject, target);
            wanted.forEach(slot -> sql.update("""
     insert into load_slot (subject, target, slot, name, mode, in_use) values (?, ?, ?, ?, ?, 1)
     on conflict (subject, target, slot) do update set name = excluded.name, mode = excluded.mode, in_use = 1""", subject, target, slot.number(), slot.name(), slot.mode()));
        }
        return assigned;
    }

    /** The slot of one load of a feed. */
    public LoadKey keyOf(FeedLoad load) {
        List<FeedLoad> all = load.feed().loads().stream()
                .filter(other -> other.target().equals(load.target()))
                .toList();
        return LoadKey.of(
                load.key(),
                of(all).entrySet().stream()
                        .filter(each -> each.getValue().settings().equals(load.settings()))
                        .findFirst()
                        .orElseThrow()
                        .getKey());
    }

    private List<Slot> stored(FeedLoad load) {
        return sql.list(
                "select slot, name, mode, in_use from load_slot where subject = ? and target = ? order by slot",
                (row, number) -> new Slot(row.getInt(1), row.getString(2), row.getString(3), row.getInt(4) != 0),
                Subject.of(load.feed().key()),
                load.target());
    }

    private static Map<Integer, FeedLoad> assign(List<FeedLoad> loads, List<Slot> stored) {
        List<Slot> free = new ArrayList<>(stored);
        Map<Integer, Integer> numbers = new HashMap<>();
        boolean alone = loads.size() == 1 && stored.stream().filter(Slot::inUse).count() == 1;
        for (Match match : Match.values()) {
            for (int index = 0; index < loads.size(); index++) {
                LoadSettings load = loads.get(index).settings();
                Optional<Slot> found = free.stream()
                        .filter(slot -> switch (match) {
                            case NAME -> slot.name().equals(load.name());
                            case MODE ->
                                slot.inUse()
                                        && (slot.mode() == null
                                                ? !load.mode().keepsHistory()
                                                : slot.mode().equals(load.mode().name()));
                            case ALONE ->
                                slot.inUse()
                                        && alone
                                        && !load.mode().keepsHistory()
                                        && !LoadMode.HISTORY.name().equals(slot.mode());
                        })
                        .findFirst();
                if (found.isPresent() && numbers.putIfAbsent(index, found.get().number()) == null) {
                    free.remove(found.get());
                }
            }
        }
        Map<Integer, FeedLoad> assigned = new LinkedHashMap<>();
        int next = stored.size();
        for (int index = 0; index < loads.size(); index++) {
            assigned.put(numbers.containsKey(index) ? numbers.get(index) : next++, loads.get(index));
        }
        return assigned;
    }
}
