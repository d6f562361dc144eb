package io.batchgate.gateway.pipeline.loading;

import io.batchgate.gateway.config.FeedLoad;
import io.batchgate.gateway.config.FeedTarget;
import io.batchgate.gateway.config.LoadRules;
import io.batchgate.gateway.ledger.LoadStep;
import io.batchgate.gateway.ledger.TableLoads;
import io.batchgate.loader.spi.AuditColumns;
import io.batchgate.loader.spi.RowFilter;
import io.batchgate.loader.spi.TableChange;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.naming.FilePath;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What stands in for load ids in a table that has none. The settings then give the rows with some constants to one feed, so a
 * row's date tells its file. For a {@code replace} or {@code upsert} feed, the ledger counts how many rows came from files.
 */
record RowsWithoutIds(Timeline timeline) {
    /** The {@code replace} or {@code upsert} feed whose rows the step changes, if they have to be counted. */
    Optional<FeedLoad> countedOwner() {
        return timeline.destination().audit().loadId() != null
                ? Optional.empty()
                : writerOf(timeline.destination().load().rules())
                        .filter(load -> load.rules().mode().showsOneDate());
    }

    long count(FeedLoad owner) throws WarehouseException {
        return TableChange.total(
                timeline.table().count(RowFilter.having(owner.rules().constants())));
    }

    /** How many of a feed's rows came from files. With no count, as after a restore, it takes all rows of those files. */
    long own(FeedLoad owner) {
        List<TimelineFile> chain = timeline.chainOf(owner);
        return Stream.concat(chain.stream(), timeline.amendmentsFrom(Chain.baseDate(chain)).stream())
                .filter(file ->
                        !chain.isEmpty() && file.rules().overlaps(chain.get(0).rules()))
                .max(Comparator.comparingLong(TimelineFile::loadId).thenComparing(TimelineFile.ORDER))
                .flatMap(timeline.history()::recordOf)
                .map(TableLoads.Entry::ownRows)
                .orElseGet(() -> chain.stream().mapToLong(this::rowsOf).sum());
    }

    /** Of the {@code total} rows that a rebuild removes, those that are too many, or that have the date of no file. */
    long foreign(LoadPlan.Rebuild rebuild, long total) throws WarehouseException {
        long own = own(rebuild.owner());
        // Under another name, the table is the feed's own only if it has just as many rows.
        long surplus = timeline.hasMoved(rebuild.owner()) && total != own ? total : Math.min(total, total - own);
        if (timeline.destination().audit().date() == null) {
            return surplus;
        }
        Map<LocalDate, Long> byDate =
                timeline.table().countByDate(RowFilter.having(rebuild.rules().constants()));
        long dated = rebuild.before().stream()
                .map(TimelineFile::date)
                .distinct()
                .mapToLong(date -> byDate.getOrDefault(date, 0L))
                .sum();
        return Math.max(surplus, total - dated);
    }

    /**
     * How many rows of each load an update or delete has changed.
     *
     * @param written the files that this transaction has loaded, with their ids
     */
    Map<Long, Long> byLoad(TimelineFile amendment, TableChange.Amended amended, Map<TimelineFile, Long> written)
            throws WarehouseException {
        AuditColumns audit = timeline.destination().audit();
        FeedLoad writer =
                audit.loadId() != null ? null : writerOf(amendment.rules()).orElse(null);
        long total = TableChange.total(amended.rowsByLoad());
        if (writer == null || total == 0) {
            return amended.rowsByLoad();
        }
        Map<LocalDate, Long> ids = new HashMap<>();
        for (TimelineFile file : filesOf(writer, amended.rowsByDate().keySet())) {
            ids.put(file.date(), file.loadId());
        }
        written.forEach((file, id) -> {
            if (FeedTarget.of(file.path()).equals(writer.key())) {
                ids.put(file.date(), id);
            }
        });
        if (audit.date() == null) {
            // Any of its loads will do, since an undo rebuilds all of the feed's rows.
            return Map.of(ids.values().stream().max(Long::compare).orElse(TableChange.NO_LOAD), total);
        }
        Map<Long, Long> rows = new HashMap<>();
        amended.rowsByDate()
                .forEach((date, count) -> rows.merge(ids.getOrDefault(date, TableChange.NO_LOAD), count, Long::sum));
        long undated = total - TableChange.total(rows);
        if (undated > 0) {
            rows.merge(TableChange.NO_LOAD, undated, Long::sum);
        }
        return rows;
    }

    private List<TimelineFile> filesOf(FeedLoad writer, Set<LocalDate> dates) throws WarehouseException {
        if (writer.rules().mode().ownsTable()) {
            return timeline.chainOf(writer);
        }
        Set<FilePath> paths = dates.isEmpty()
                ? Set.of()
                : timeline.records().steps(writer.key(), Collections.min(dates)).stream()
                        .map(LoadStep::path)
                        .filter(path -> dates.contains(path.folder().date()))
                        .collect(Collectors.toSet());
        List<TimelineFile> files = new ArrayList<>();
        for (FilePath path : paths) {
            Optional.ofNullable(timeline.appended(path, 0).file()).ifPresent(files::add);
        }
        return files;
    }

    private Optional<FeedLoad> writerOf(LoadRules rules) {
        Destination destination = timeline.destination();
        return destination
                .feeds()
                .sharingRows(destination.load().settings())
                .filter(load -> !load.rules().mode().amends()
                        && load.rules().constants().equals(rules.constants()))
                .findFirst();
    }

    private long rowsOf(TimelineFile file) {
        return timeline.entry(file.path())
                .map(TableChange.Applied::rows)
                .orElseGet(() -> Objects.requireNonNullElse(file.knownStep().rows(), 0L));
    }
}
