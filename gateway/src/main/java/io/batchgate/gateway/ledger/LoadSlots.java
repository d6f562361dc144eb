package io.batchgate.gateway.ledger;

import io.batchgate.gateway.config.FeedLoad;
import io.batchgate.gateway.config.Feeds;
import io.batchgate.gateway.config.LoadMode;
import io.batchgate.gateway.config.LoadSettings;
import io.batchgate.gateway.config.SettingsException;
import io.batchgate.message.Message;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The table that numbers the loads of each feed and target. Settings give a load no id, and may rename its table or move it
 * in their list. Its steps and records keep their meaning through its slot.
 */
public record LoadSlots(LedgerSql sql) {
    private record Slot(int number, String name, @Nullable String mode, boolean inUse) {}

    /** In this order: the same table, its name in another database, another table in the same mode, and the only load, unless it was or is a history. */
    private enum Match {
        NAME,
        TABLE,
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

    /** Notes new settings, so that each edit is compared with the one before. */
    public void follow(Feeds feeds) {
        numbered(feeds).forEach(this::fix);
    }

    /** Throws if an edit leaves it open which load has been renamed. A wrong guess could double rows. */
    public void requireUnambiguous(Feeds feeds) {
        for (List<FeedLoad> loads : numbered(feeds)) {
            List<Slot> free = new ArrayList<>(stored(loads.get(0)));
            Set<Integer> known =
                    match(loads, free, List.of(Match.NAME, Match.TABLE)).keySet();
            List<FeedLoad> others = IntStream.range(0, loads.size())
                    .filter(index -> !known.contains(index))
                    .mapToObj(loads::get)
                    .toList();
            for (FeedLoad load : others) {
                long slots = free.stream()
                        .filter(slot -> hasMode(slot, load.settings()))
                        .count();
                long rivals = others.stream()
                        .filter(other -> free.stream()
                                .anyMatch(slot -> hasMode(slot, other.settings()) && hasMode(slot, load.settings())))
                        .count();
                if (slots > 1 || rivals > 1) {
                    throw new SettingsException(Message.of(
                            "ledger.loads-ambiguous",
                            load.feed().id(),
                            load.target(),
                            load.settings().name()));
                }
            }
        }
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

    /** The loads of each feed and target that has slots. */
    private List<List<FeedLoad>> numbered(Feeds feeds) {
        Set<LoadKey> used = Set.copyOf(sql.list(
                "select distinct subject, target from load_slot",
                (row, number) -> new LoadKey(new Subject(row.getString(1)), row.getString(2), 0)));
        return feeds.all().stream()
                .flatMap(feed -> feed.loads().stream())
                .map(FeedLoad::key)
                .distinct()
                .filter(key -> used.contains(LoadKey.of(key, 0)))
                .map(feeds::loadsOf)
                .toList();
    }

    private List<Slot> stored(FeedLoad load) {
        return sql.list(
                "select slot, name, mode, in_use from load_slot where subject = ? and target = ? order by slot",
                (row, number) -> new Slot(row.getInt(1), row.getString(2), row.getString(3), row.getInt(4) != 0),
                Subject.of(load.feed().key()),
                load.target());
    }

    /** Gives slots by the positions of their loads, and takes those out of {@code free}. */
    private static Map<Integer, Integer> match(List<FeedLoad> loads, List<Slot> free, List<Match> ways) {
        Map<Integer, Integer> numbers = new HashMap<>();
        boolean alone = loads.size() == 1 && free.stream().filter(Slot::inUse).count() == 1;
        for (Match match : ways) {
            for (int index = 0; index < loads.size(); index++) {
                LoadSettings load = loads.get(index).settings();
                Optional<Slot> found = free.stream()
                        .filter(slot -> switch (match) {
                            case NAME -> slot.name().equals(load.name());
                            case TABLE ->
                                slot.inUse()
                                        && slot.name().endsWith("." + load.table())
                                        && load.mode().name().equals(slot.mode());
                            case MODE -> hasMode(slot, load);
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
        return numbers;
    }

    private static boolean hasMode(Slot slot, LoadSettings load) {
        return slot.inUse()
                && (slot.mode() == null
                        ? !load.mode().keepsHistory()
                        : slot.mode().equals(load.mode().name()));
    }

    private static Map<Integer, FeedLoad> assign(List<FeedLoad> loads, List<Slot> stored) {
        Map<Integer, Integer> numbers = match(loads, new ArrayList<>(stored), List.of(Match.values()));
        Map<Integer, FeedLoad> assigned = new LinkedHashMap<>();
        int next = stored.size();
        for (int index = 0; index < loads.size(); index++) {
            assigned.put(numbers.containsKey(index) ? numbers.get(index) : next++, loads.get(index));
        }
        return assigned;
    }
}
