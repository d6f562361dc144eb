package io.batchgate.gateway.service.queries;

import io.batchgate.gateway.config.FeedLoad;
import io.batchgate.gateway.config.LoadSettings;
import io.batchgate.gateway.config.Settings;
import io.batchgate.loader.spi.CheckFinding;
import io.batchgate.loader.spi.PlannedLoad;
import io.batchgate.loader.spi.Warehouse;
import io.batchgate.loader.spi.WarehouseException;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The comparison of every load's table and rights with its feed. It changes nothing, and needs no ledger. */
public record DatabaseCheck(Settings settings) {
    /** Long enough for a usual load, which keeps readers out of a DuckDB file. */
    private static final Duration LOCK_WAIT = Duration.ofMinutes(1);

    /**
     * What was found for one load of a feed, for all of its senders.
     *
     * @param feed null for a database that gave no connection, whose remaining tables are not compared
     */
    public record Result(String name, @Nullable String feed, List<CheckFinding> findings) {}

    /** Gives each result as soon as it is known. */
    public void run(Consumer<Result> results) {
        settings.databases().forEach((name, database) -> {
            try (Warehouse warehouse = Warehouse.of(database.database(), Clock.systemUTC(), LOCK_WAIT)) {
                List<List<FeedLoad>> loads = loadsInto(name);
                if (loads.isEmpty()) {
                    warehouse.loader().requireConnection();
                }
                for (List<FeedLoad> senders : loads) {
                    LoadSettings load = senders.get(0).settings();
                    List<CheckFinding> findings = warehouse
                            .loader()
                            .with(settings.feeds().optionsOf(load))
                            .check(planned(senders));
                    results.accept(new Result(load.name(), senders.get(0).feed().id(), findings));
                }
            } catch (WarehouseException e) {
                results.accept(new Result(name, null, List.of(CheckFinding.difference(e.message()))));
            }
        });
    }

    /** Each load of a settings file, as all of its senders have it. */
    private List<List<FeedLoad>> loadsInto(String database) {
        Map<List<String>, List<FeedLoad>> loads = settings.feeds().all().stream()
                .flatMap(feed -> feed.loads().stream())
                .filter(load -> load.settings().database().equals(database))
                .collect(Collectors.groupingBy(
                        load -> List.of(
                                load.feed().id(), load.target(), load.settings().name()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        return List.copyOf(loads.values());
    }

    private PlannedLoad planned(List<FeedLoad> senders) {
        LoadSettings load = senders.get(0).settings();
        PlannedLoad.Kind kind = switch (load.mode()) {
            case APPEND -> PlannedLoad.Kind.APPEND;
            case REPLACE -> PlannedLoad.Kind.INSERT;
            case UPSERT, HISTORY -> PlannedLoad.Kind.MERGE;
            case UPDATE -> PlannedLoad.Kind.UPDATE;
            case DELETE -> PlannedLoad.Kind.DELETE;
        };
        return new PlannedLoad(
                load.table(),
                kind,
                load.columns(),
                senders.stream()
                        .map(each -> each.rules().constants())
                        .distinct()
                        .toList(),
                load.history(),
                settings.feeds().sharingTable(load).stream()
                        .anyMatch(other -> !other.rules().mode().amends()));
    }
}
