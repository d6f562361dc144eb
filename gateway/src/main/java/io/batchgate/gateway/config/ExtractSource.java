package io.batchgate.gateway.config;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.Stream;

/** What the settings show about the loads and jobs that write the source of an extract with {@code after}. */
public record ExtractSource(Catalog catalog, Feed feed) {

    /** The loads whose rows it may read. A query or a view may read any table that its own inputs load. */
    public List<FeedLoad> loads() {
        ExtractSettings extract = settings();
        if (extract.after().isEmpty()) {
            return List.of();
        }
        List<FeedLoad> own = loadsOfItsTable();
        return !own.isEmpty()
                ? own
                : allLoads()
                        .filter(load -> extract.after().contains(load.feed().id())
                                ? extract.isInDatabaseOf(load.settings())
                                : extract.mayRead(load.settings())
                                        && catalog.jobs()
                                                .followersOf(List.of(load.feed().id()))
                                                .contains(feed.id()))
                        .toList();
    }

    /** The jobs that it follows, unless its table is one that feeds load. */
    public List<Job> jobs() {
        return !loadsOfItsTable().isEmpty()
                ? List.of()
                : settings().after().stream()
                        .flatMap(id -> catalog.jobs().byId(id).stream())
                        .toList();
    }

    /** Whether the gateway itself writes there, so that the ledger and not the clock says which date the source shows. */
    public boolean isWrittenByGateway() {
        return !loads().isEmpty()
                || jobs().stream()
                        .flatMap(job -> job.steps().stream())
                        .anyMatch(step -> step.action() instanceof Call.Sql sql
                                && sql.database().equals(settings().database()));
    }

    private List<FeedLoad> loadsOfItsTable() {
        return settings().table() == null
                ? List.of()
                : allLoads().filter(load -> settings().mayRead(load.settings())).toList();
    }

    private Stream<FeedLoad> allLoads() {
        return catalog.feeds().all().stream()
                .filter(other -> !other.id().equals(feed.id()))
                .flatMap(other -> other.loads().stream());
    }

    private ExtractSettings settings() {
        return requireNonNull(feed.extract());
    }
}
