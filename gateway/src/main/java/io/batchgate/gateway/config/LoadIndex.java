package io.batchgate.gateway.config;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import io.batchgate.loader.spi.TableOptions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The loads of one table, indexed by their constants, so that thousands of senders need not be compared in pairs. */
final class LoadIndex {
    /** The loads whose constants have the same names. */
    private record Family(List<FeedLoad> all, ListMultimap<Map.Entry<String, String>, FeedLoad> byConstant) {}

    private final List<FeedLoad> all = new ArrayList<>();
    private final Map<Set<String>, Family> families = new LinkedHashMap<>();

    /** By a column and a normal form, the constants that have it. */
    private final SetMultimap<Map.Entry<String, String>, String> spellings = HashMultimap.create();

    private final SetMultimap<String, String> lookalikes = HashMultimap.create();

    void add(FeedLoad load) {
        Map<String, String> constants = load.rules().constants();
        Family family = families.computeIfAbsent(
                constants.keySet(), names -> new Family(new ArrayList<>(), ArrayListMultimap.create()));
        all.add(load);
        family.all().add(load);
        constants.forEach((name, value) -> family.byConstant().put(Map.entry(name, value), load));
        constants.forEach((name, value) -> {
            Set<String> same = spellings.get(Map.entry(name, TableOptions.normalForm(value)));
            if (same.add(value) && same.size() > 1) {
                lookalikes.putAll(name, same);
            }
        });
    }

    /** See {@link TableOptions#lookalikes}. */
    Map<String, Set<String>> lookalikes() {
        return Multimaps.asMap(ImmutableSetMultimap.copyOf(lookalikes));
    }

    List<FeedLoad> all() {
        return Collections.unmodifiableList(all);
    }

    /** The loads that can have a row in common with these rules. */
    Stream<FeedLoad> overlapping(LoadRules rules) {
        return families.entrySet().stream()
                .flatMap(family -> rules.constants().entrySet().stream()
                        .filter(constant -> family.getKey().contains(constant.getKey()))
                        .map(family.getValue().byConstant()::get)
                        .min(Comparator.comparingInt(List::size))
                        .orElse(family.getValue().all())
                        .stream())
                .filter(load -> load.rules().overlaps(rules));
    }
}
