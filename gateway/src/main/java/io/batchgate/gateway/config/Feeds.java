package io.batchgate.gateway.config;

import static java.util.Objects.requireNonNull;

import io.batchgate.loader.spi.TableName;
import io.batchgate.loader.spi.TableOptions;
import io.batchgate.naming.FeedKey;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.SourceNames;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All feeds of a home. */
public final class Feeds {
    private final Map<FeedKey, Feed> byKey = new LinkedHashMap<>();
    private final Map<String, SourceNames> bySource = new HashMap<>();

    private final Map<String, FeedGroup> byId = new LinkedHashMap<>();
    private final Map<String, LoadIndex> byTable = new HashMap<>();
    private final Set<String> amendedNames = new HashSet<>();
    private final Set<String> rebuiltTables = new HashSet<>();

    Feeds(List<FeedGroup> groups) {
        for (FeedGroup group : groups) {
            byId.put(group.id(), group);
            group.senders().forEach(feed -> byKey.put(feed.key(), feed));
        }
        for (Feed feed : byKey.values()) {

            for (FeedLoad load : feed.loads()) {
                byTable.computeIfAbsent(load.settings().tableKey(), none -> new LoadIndex())
                        .add(load);
                if (load.rules().mode().showsOneDate()) {
                    rebuiltTables.add(load.settings().tableKey());
                }
                if (load.rules().mode().amends()) {
                    amendedNames.add(load.settings().table().table());
                }
            }
        }
        byKey.values().stream()
                .map(Feed::names)
                .collect(Collectors.groupingBy(names -> names.feed().source()))
                .forEach((source, names) -> bySource.put(source, new SourceNames(source, names)));
    }

    /** One for each sender of each feed. */
    public Collection<Feed> all() {
        return Collections.unmodifiableCollection(byKey.values());
    }

    /** One for each settings file. */
    public Collection<FeedGroup> groups() {
        return Collections.unmodifiableCollection(byId.values());
    }

    public Optional<FeedGroup> byId(String id) {
        return Optional.ofNullable(byId.get(id));
    }

    /** The feed with this id, if it has an extract. Such a feed has one source. */
    public Optional<Feed> extracting(String id) {
        return byId(id).map(FeedGroup::first).filter(feed -> feed.extract() != null);
    }

    /** All loads of this one's table. */
    public List<FeedLoad> sharingTable(LoadSettings load) {
        return requireNonNull(byTable.get(load.tableKey())).all();
    }

    public TableOptions optionsOf(LoadSettings load) {
        return new TableOptions(
                load.rules().audit(),
                requireNonNull(byTable.get(load.tableKey())).lookalikes());
    }

    /** The loads of this one's table that can have a row in common with it, itself included. */
    public Stream<FeedLoad> sharingRows(LoadSettings load) {
        return requireNonNull(byTable.get(load.tableKey())).overlapping(load.rules());
    }

    /** Whether a {@code replace} or {@code upsert} feed loads this one's table. */
    public boolean isRebuilt(LoadSettings load) {
        return rebuiltTables.contains(load.tableKey());
    }

    /** Whether a feed updates or deletes rows of a table with this name. Only a database knows all spellings of a table. */
    public boolean mayAmend(TableName table) {
        return amendedNames.contains(table.table());
    }

    public List<FeedLoad> loadsOf(FeedTarget key) {
        return of(key.feed()).stream()
                .flatMap(feed -> feed.loads().stream())
                .filter(load -> load.target().equals(key.target()))
                .toList();
    }

    public List<FeedLoad> loadsOf(FilePath path) {
        return loadsOf(FeedTarget.of(path));
    }

    public Optional<Feed> of(FeedKey key) {
        return Optional.ofNullable(byKey.get(key));
    }

    public Optional<Feed> of(FilePath path) {
        return Optional.ofNullable(byKey.get(path.feed()));
    }

    /** What the settings now say of this file's target. */
    public Optional<Target> targetOf(FilePath path) {
        return of(path).map(feed -> feed.targets().get(path.folder().target()));
    }

    /** Whether this file's target may not see all that the source sends. */
    public boolean restricts(FilePath path) {
        return targetOf(path).filter(Target::isRestricted).isPresent();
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

    /** How long the work on a file may give no sign of progress. */
    public Duration stuckAfter(FilePath path) {
        return of(path).map(feed -> feed.policy().stuckAfter()).orElse(ServicePolicy.STUCK_AFTER);
    }
}
