package io.batchgate.gateway.config;

import static java.util.Objects.requireNonNull;

import io.batchgate.naming.FeedKey;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.SourceNames;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** All feeds of a home. */
public final class Feeds {
    private final Map<FeedKey, Feed> byKey;
    private final Map<String, SourceNames> bySource = new HashMap<>();

    private final Map<String, Feed> byId = new HashMap<>();
    private final Map<String, List<Feed>> amendingByTable = new HashMap<>();

    Feeds(Map<FeedKey, Feed> byKey) {
        this.byKey = Collections.unmodifiableMap(byKey);
        for (Feed feed : byKey.values()) {
            byId.put(feed.id(), feed);
            feed.targets().values().stream()
                    .map(Target::load)
                    .filter(load -> load != null && load.mode().amends())
                    .forEach(load -> amendingByTable
                            .computeIfAbsent(requireNonNull(load).tableKey(), none -> new ArrayList<>())
                            .add(feed));
        }
        byKey.values().stream()
                .map(Feed::names)
                .collect(Collectors.groupingBy(names -> names.feed().source()))
                .forEach((source, names) -> bySource.put(source, new SourceNames(source, names)));
    }

    public Collection<Feed> all() {
        return byKey.values();
    }

    public Optional<Feed> byId(String id) {
        return Optional.ofNullable(byId.get(id));
    }

    /** The feeds that update or delete rows of a table. */
    public List<Feed> amending(String tableKey) {
        return amendingByTable.getOrDefault(tableKey, List.of());
    }

    public Optional<Feed> of(FilePath path) {
        return Optional.ofNullable(byKey.get(path.feed()));
    }

    /** What the settings now say of this file's target. */
    public Optional<Target> targetOf(FilePath path) {
        return of(path).map(feed -> feed.targets().get(path.folder().target()));
    }

    public SourceNames namesOf(String system) {
        SourceNames names = bySource.get(system);
        return names == null ? new SourceNames(system, List.of()) : names;
    }

    /** The sources whose feeds go to this target. */
    public Set<String> sourcesFor(String target) {
        return bySource.keySet().stream()
                .filter(source -> namesOf(source).targets().contains(target))
                .collect(Collectors.toSet());
    }
}
