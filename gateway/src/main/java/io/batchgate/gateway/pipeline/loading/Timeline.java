package io.batchgate.gateway.pipeline.loading;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.FeedLoad;
import io.batchgate.gateway.config.FeedTarget;
import io.batchgate.gateway.config.LoadMode;
import io.batchgate.gateway.config.LoadRules;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.LoadStep;
import io.batchgate.gateway.ledger.TableLoads;
import io.batchgate.gateway.ledger.TableWriters;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.loader.spi.LoggedLoad;
import io.batchgate.loader.spi.TableChange;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.NameException;
import java.time.LocalDate;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The files that are in one table, read under its lock so that an old state never overtakes a new one. The warehouse
 * says what has committed. The ledger says what those files are, and stands in for a log that the table has left behind.
 */
final class Timeline {
    private final Destination destination;
    private final TableChange table;
    private final FileColumns columns;
    private final Map<FilePath, TableChange.Applied> listed = new HashMap<>();
    private final Map<FilePath, TimelineFile> resolved = new HashMap<>();
    private final Set<FilePath> stale = new HashSet<>();

    Timeline(Destination destination, TableChange table) throws WarehouseException {
        this.destination = destination;
        this.table = table;
        this.columns = new FileColumns(destination);
        table.applied().forEach(file -> listed.put(parse(file.path()), file));
        for (FeedTarget feed :
                listed.keySet().stream().map(FeedTarget::of).distinct().toList()) {
            findStale(feed);
        }
        listed.keySet().removeAll(stale);
    }

    /** The paths that the warehouse lists from before the table had another name, and that count for nothing. */
    Set<FilePath> stale() {
        return stale;
    }

    boolean isAmendment(FilePath path) {
        return presumedRules(path).mode().amends();
    }

    Destination destination() {
        return destination;
    }

    TableChange table() {
        return table;
    }

    FileColumns columns() {
        return columns;
    }

    <T> T read(Function<LedgerTransaction, T> query) {
        return destination.ledger().read(query);
    }

    /** The version of one of the loading feed's steps, under the feed's present settings. */
    TimelineFile wanted(LoadStep step) {
        return TimelineFile.of(
                step, destination.load().feed().id(), destination.load().rules());
    }

    /** What the warehouse had for a path when the transaction began. */
    Optional<TableChange.Applied> entry(FilePath path) {
        return Optional.ofNullable(listed.get(path));
    }

    /** The files that the warehouse lists, in order. */
    List<TimelineFile> listed(Predicate<FilePath> wanted) {
        List<FilePath> paths = listed.keySet().stream().filter(wanted).toList();
        paths.stream()
                .filter(path -> !resolved.containsKey(path))
                .collect(Collectors.groupingBy(FeedTarget::of))
                .forEach(this::resolve);
        return paths.stream()
                .map(path -> requireNonNull(resolved.get(path)))
                .sorted(TimelineFile.ORDER)
                .toList();
    }

    List<FeedLoad> owners() {
        return destination.sharingTable().stream()
                .filter(load -> load.rules().mode().ownsTable())
                .toList();
    }

    /** The files that make up the rows of a {@code replace} or {@code upsert} feed. */
    List<TimelineFile> chainOf(FeedLoad owner) {
        if (!hasMoved(owner)) {
            return listed(path -> FeedTarget.of(path).equals(owner.key())).stream()
                    .filter(file -> file.mode().ownsTable())
                    .toList();
        }
        Map<FilePath, TimelineFile> loaded = new HashMap<>();
        read(tx -> tx.loadSteps().of(owner.key(), Chain.FIRST_DATE)).stream()
                .filter(step -> step.isInForce() && step.state() == Step.State.DONE)
                .forEach(step -> loaded.put(
                        step.path(), TimelineFile.of(step, owner.feed().id(), owner.rules())));
        Optional<TimelineFile> full =
                loaded.values().stream().filter(TimelineFile::isFull).max(TimelineFile.ORDER);
        return loaded.values().stream()
                .filter(file -> full.isEmpty()
                        || file.equals(full.get())
                        || file.date().isAfter(full.get().date()))
                .sorted(TimelineFile.ORDER)
                .toList();
    }

    /** Whether the warehouse does not list a feed's last loads, as after its table was renamed or copied. */
    boolean hasMoved(FeedLoad owner) {
        return listed.keySet().stream().noneMatch(path -> FeedTarget.of(path).equals(owner.key()))
                && read(tx -> tx.tableWriters().find(owner.key()))
                        .map(TableWriters.Writer::shown)
                        .isPresent();
    }

    /** The updates and deletes that have had their turn, from a business date on and in order. */
    List<TimelineFile> amendmentsFrom(LocalDate first) {
        Map<FilePath, TimelineFile> files = new HashMap<>();
        read(tx -> amendingSteps(tx, first)).stream()
                .filter(step -> step.isInForce() && !listed.containsKey(step.path()))
                .forEach(step -> applied(step).ifPresent(file -> files.put(file.path(), file)));
        listed(path -> !path.folder().date().isBefore(first)).forEach(file -> files.put(file.path(), file));
        return files.values().stream()
                .filter(file -> file.mode().amends())
                .sorted(TimelineFile.ORDER)
                .toList();
    }

    /** What a step's path has in the table already, by the warehouse's list or else by the ledger. */
    Optional<TimelineFile> earlierOf(LoadStep step) {
        return listed(step.path()::equals).stream().findFirst().or(() -> lastApplied(step.path(), step.id()));
    }

    /** What the ledger says that a path has last put into its table, other than by this step. */
    Optional<TimelineFile> lastApplied(FilePath path, long exceptStep) {
        Optional<TimelineFile> last = Optional.empty();
        for (LoadStep step : read(tx -> tx.loadSteps().of(path))) {
            if (step.kind() == Step.Kind.UNLOAD && step.state() == Step.State.DONE) {
                last = Optional.empty();
            } else if (step.kind() == Step.Kind.LOAD && step.id() != exceptStep) {
                Optional<TimelineFile> earlier = last;
                last = applied(step).or(() -> earlier);
            }
        }
        return last;
    }

    /** An appended path's rows, under every id that they may have here. */
    LoadPlan.Removal appended(FilePath path, long exceptStep) throws WarehouseException {
        List<LoadStep> steps = read(tx -> tx.loadSteps().of(path));
        List<TableLoads.Entry> recorded = steps.isEmpty()
                ? List.of()
                : read(tx -> tx.tableLoads().of(steps.get(0).fileId()));
        Set<Long> ids = recorded.stream().map(TableLoads.Entry::loadId).collect(Collectors.toCollection(HashSet::new));
        // Another database may have given an id that this one has given to another file.
        table.logged(ids).stream().filter(LoggedLoad::here).forEach(load -> ids.remove(load.loadId()));
        List<LoggedLoad> logged = table.logged(path.toString());
        logged.forEach(load -> ids.add(load.loadId()));
        LoggedLoad last = Iterables.getLast(logged, null);
        if (last != null && last.here()) {
            return new LoadPlan.Removal(
                    path,
                    ids,
                    describe(path, last.loadId(), last.sha256(), last.attemptId(), steps, recorded),
                    last.rows());
        }
        TimelineFile file = lastApplied(path, exceptStep).orElse(null);
        return new LoadPlan.Removal(
                path,
                ids,
                file,
                file == null ? 0 : Objects.requireNonNullElse(file.knownStep().rows(), 0L));
    }

    /** The ledger's record of the load by which a file is in the table, or else of its version's last load. */
    Optional<TableLoads.Entry> recordOf(TimelineFile file) {
        LoadStep step = file.step();
        return step == null
                ? Optional.empty()
                : read(tx -> tx.tableLoads().of(step.fileId())).stream()
                        .filter(load -> file.loadId() == 0
                                ? load.versionId() == step.versionId()
                                : load.loadId() == file.loadId())
                        .reduce((older, newer) -> newer);
    }

    /** How many rows of each load an update or delete has changed, if the ledger knows. */
    Optional<Map<Long, Long>> touchedBy(TimelineFile amendment) {
        return recordOf(amendment).flatMap(load -> read(tx -> tx.tableLoads().touchedSince(load)));
    }

    static FilePath parse(String logged) {
        try {
            return FilePath.parse(logged);
        } catch (NameException e) {
            throw new IllegalStateException("the warehouse names a file outside the scheme", e);
        }
    }

    /** A feed whose last load went elsewhere has left its list here behind, unless only the URL is spelled differently. */
    private void findStale(FeedTarget feed) throws WarehouseException {
        TableWriters.Writer writer = read(tx -> tx.tableWriters().find(feed)).orElse(null);
        if (writer == null
                || writer.tableId() == null
                || destination.tableId().equals(writer.tableId())
                || destination.sharingTable().stream()
                        .noneMatch(load -> load.key().equals(feed))) {
            return;
        }
        boolean loadedElsewhere = table.logged(Set.of(writer.loadId())).stream().noneMatch(LoggedLoad::here);
        listed.forEach((path, file) -> {
            if (FeedTarget.of(path).equals(feed)
                    && file.loadId() <= writer.loadId()
                    && (loadedElsewhere || lastApplied(path, 0).isEmpty())) {
                stale.add(path);
            }
        });
    }

    /** Those of the feeds that the settings give this table, and of any that they no longer have. */
    private List<LoadStep> amendingSteps(LedgerTransaction tx, LocalDate first) {
        Stream<LoadStep> present = destination.sharingTable().stream()
                .filter(load -> load.rules().mode().amends())
                .flatMap(load -> tx.loadSteps().of(load.key(), first).stream());
        Stream<LoadStep> former = tx.tableWriters().of(destination.table()).stream()
                .filter(writer -> writer.amends()
                        && destination.tableId().equals(writer.tableId())
                        && destination.sharingTable().stream().noneMatch(load -> writer.is(load.key())))
                .flatMap(writer -> tx.loadSteps().of(writer.subject(), writer.target(), first).stream());
        return Stream.concat(present, former).toList();
    }

    /** A step that found no rows to work on has had its turn as soon as it says so, even if it has not ended. */
    private Optional<TimelineFile> applied(LoadStep step) {
        Optional<TableLoads.Entry> last = read(tx -> tx.tableLoads().of(step.fileId())).stream()
                .filter(load -> load.versionId() == step.versionId())
                .reduce((older, newer) -> newer);
        boolean hadTurn =
                step.wasDone() || last.filter(load -> load.loadId() == 0).isPresent();
        return hadTurn && step.sha256() != null
                ? Optional.of(TimelineFile.of(
                        step,
                        feedOf(step.path()),
                        last.map(TableLoads.Entry::rules).orElseGet(() -> presumedRules(step.path()))))
                : Optional.empty();
    }

    private void resolve(FeedTarget feed, List<FilePath> paths) {
        LocalDate first =
                Collections.min(Lists.transform(paths, path -> path.folder().date()));
        List<Long> ids =
                Lists.transform(paths, path -> requireNonNull(listed.get(path)).loadId());
        ListMultimap<FilePath, LoadStep> steps =
                read(tx -> Multimaps.index(tx.loadSteps().of(feed, first), LoadStep::path));
        ListMultimap<FilePath, TableLoads.Entry> loads =
                read(tx -> Multimaps.index(tx.tableLoads().withIds(ids), TableLoads.Entry::path));
        for (FilePath path : paths) {
            TableChange.Applied file = requireNonNull(listed.get(path));
            resolved.put(
                    path,
                    describe(path, file.loadId(), file.sha256(), file.attemptId(), steps.get(path), loads.get(path)));
        }
    }

    private TimelineFile describe(
            FilePath path,
            long loadId,
            String sha256,
            String attemptId,
            List<LoadStep> steps,
            List<TableLoads.Entry> loads) {
        LoadStep step = steps.stream()
                .filter(each -> each.kind() == Step.Kind.LOAD && sha256.equals(each.sha256()))
                .max(Comparator.comparing((LoadStep each) -> each.attemptId().equals(attemptId))
                        .thenComparing(LoadStep::id))
                .orElse(null);
        Optional<LoadRules> rules = loads.stream()
                .filter(load -> load.loadId() == loadId)
                .map(TableLoads.Entry::rules)
                .reduce((older, newer) -> newer);
        // With no rules, nobody can say what applying it again would do.
        boolean known = rules.isPresent() || destination.feeds().loadOf(path).isPresent();
        return new TimelineFile(
                path,
                feedOf(path),
                rules.orElseGet(() -> presumedRules(path)),
                sha256,
                attemptId,
                loadId,
                known ? step : null);
    }

    /** For a load that the ledger has no record of. A feed that is gone may have changed any row. */
    private LoadRules presumedRules(FilePath path) {
        LoadRules present =
                destination.feeds().loadOf(path).map(FeedLoad::rules).orElse(new LoadRules(LoadMode.UPDATE, Map.of()));
        return read(tx -> tx.tableWriters().find(FeedTarget.of(path)))
                .map(writer -> new LoadRules(
                        Objects.requireNonNullElse(writer.mode(), present.mode()),
                        Objects.requireNonNullElse(writer.constants(), present.constants())))
                .orElse(present);
    }

    private String feedOf(FilePath path) {
        return destination.feeds().of(path).map(Feed::id).orElse(path.description());
    }
}
