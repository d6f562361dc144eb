package io.batchgate.gateway.pipeline.loading;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.config.LoadMode;
import io.batchgate.gateway.config.Target;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.pipeline.steps.StepAction;
import io.batchgate.gateway.pipeline.steps.StepSequence;
import io.batchgate.loader.Load;
import io.batchgate.loader.TableChange;
import io.batchgate.loader.Warehouse;
import io.batchgate.loader.WarehouseException;
import io.batchgate.naming.Extent;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.NameException;
import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Brings a table that follows its feed in date order up to date. Whichever of the feed's steps runs does all that the
 * plan asks for, in one transaction, and then wakes the others whose state that has changed.
 */
final class OrderedLoad {
    private final StepAction.Work work;
    private final Feed feed;
    private final Target.LoadSettings destination;
    private final Ledger ledger;
    private final Loads loads;
    private final Map<FilePath, Loads.Loadable> files = new HashMap<>();
    private final Set<FilePath> withdrawn = new HashSet<>();

    private record Result(LoadPlan plan, Map<String, TableChange.Applied> applied) {}

    OrderedLoad(StepAction.Work work, Feed feed, Target.LoadSettings destination, Ledger ledger, Loads loads) {
        this.work = work;
        this.feed = feed;
        this.destination = destination;
        this.ledger = ledger;
        this.loads = loads;
    }

    StepAction.Outcome perform(Warehouse warehouse) throws WarehouseException, IOException {
        Result result = warehouse.change(destination.table(), this::update);
        FilePath own = work.file().path();
        ledger.change(tx -> {
            files.values().stream()
                    .map(file -> tx.steps().get(file.step().id()))
                    .filter(step -> step.current()
                            && step.id() != work.step().id()
                            && isOutdated(step, tx.files().get(step.fileId()).path(), result))
                    .forEach(step -> StepSequence.reopen(tx, step));
            tx.files()
                    .revise(own.feed(), own.folder().target())
                    .forEach(file -> tx.jobRuns()
                            .changed(
                                    Subject.of(own.feed()), file.path().folder().date()));
        });
        return outcome(own, result);
    }

    private Result update(TableChange table) throws WarehouseException, IOException {
        List<TableChange.Applied> before = table.applied();
        // The ledger is read under the table's lock, so that an old state never overtakes a new one.
        LoadPlan.Facts facts = ledger.read(tx -> facts(tx, before));
        boolean unloadsAnyway =
                work.step().kind() == Step.Kind.UNLOAD && work.step().approval() == Step.Approval.RELEASED;
        boolean amended = before.size() > facts.loaded().size();
        LoadPlan plan = destination.mode().amends()
                ? LoadPlan.amending(facts)
                : rebuildable(facts, table, amended, unloadsAnyway);
        if (plan.rebuilds()) {
            table.clear();
        }
        for (LoadPlan.Source source : plan.loads()) {
            apply(table, requireNonNull(files.get(source.path())));
        }
        if (work.step().kind() == Step.Kind.UNLOAD
                && withdrawn.contains(work.file().path())
                && !plan.held().containsKey(work.file().path())) {
            table.forget(work.file().path().toString());
        }
        // It is noted before the commit, since a try after a crash would find nothing left to tell it by. A change of
        // the
        // newest date itself reaches its jobs as a new version.
        revised(facts.loaded(), plan)
                .filter(newest -> !newest.folder()
                        .date()
                        .equals(work.file().path().folder().date()))
                .ifPresent(newest -> ledger.change(tx -> tx.files()
                        .expectRevision(tx.files().track(newest, feed.id()).id())));
        return new Result(
                plan,
                table.applied().stream().collect(Collectors.toMap(TableChange.Applied::path, Function.identity())));
    }

    /** The table's newest file, if it stays the same while what lies under it changes. Its date's jobs are then stale. */
    private static Optional<FilePath> revised(List<LoadPlan.Loaded> before, LoadPlan plan) {
        if (!plan.rebuilds() || before.isEmpty() || plan.loads().isEmpty()) {
            return Optional.empty();
        }
        LoadPlan.Loaded was = before.get(before.size() - 1);
        LoadPlan.Source newest = plan.loads().get(plan.loads().size() - 1);
        boolean changed = !before.stream()
                .map(LoadPlan.Loaded::sha256)
                .toList()
                .equals(plan.loads().stream().map(LoadPlan.Source::sha256).toList());
        return Optional.of(newest.path())
                .filter(path ->
                        changed && path.equals(was.path()) && newest.sha256().equals(was.sha256()));
    }

    /** Looking for foreign rows reads the whole table, so it is done only if the plan turns on it. */
    private LoadPlan rebuildable(LoadPlan.Facts facts, TableChange table, boolean amended, boolean anyway)
            throws WarehouseException {
        boolean increments = destination.mode() == LoadMode.UPSERT;
        LoadPlan careless = LoadPlan.rebuildable(facts, increments, false);
        LoadPlan careful = LoadPlan.rebuildable(facts, increments, true);
        return anyway || careless.equals(careful) || !(amended || table.hasForeignRows()) ? careless : careful;
    }

    private void apply(TableChange table, Loads.Loadable file) throws WarehouseException, IOException {
        Load load = Loads.describe(file, destination);
        RowSource rows = loads.rows(file);
        if (destination.mode() == LoadMode.UPDATE) {
            table.update(load, rows);
        } else if (destination.mode() == LoadMode.DELETE) {
            table.delete(load, rows);
        } else if (file.file().path().extent() == Extent.ALL) {
            table.insert(load, rows);
        } else {
            table.merge(load, rows);
        }
    }

    private LoadPlan.Facts facts(LedgerTransaction tx, List<TableChange.Applied> applied) {
        // The warehouse may begin its transaction anew, and then asks again.
        files.clear();
        withdrawn.clear();
        FilePath own = work.file().path();
        Map<FilePath, LoadPlan.Loaded> loaded = new LinkedHashMap<>();
        for (TableChange.Applied each : applied) {
            FilePath path = parse(each.path());
            if (path.feed().equals(own.feed())
                    && path.folder().target().equals(own.folder().target())) {
                loaded.put(path, new LoadPlan.Loaded(path, each.sha256(), each.attemptId()));
            }
        }
        for (TrackedFile file : tx.files().of(own.feed(), own.folder().target())) {
            Optional<Loads.Loadable> stored = Loads.inForce(tx, file);

            if (stored.isPresent() && isOvertaken(tx, stored.get(), loaded.get(file.path()))) {
                continue;
            }
            // An amendment that is over is never made again, even if the table has since been rebuilt.
            if (stored.isPresent()
                    && !(destination.mode().amends()
                            && stored.get().step().state().isOver())) {
                files.put(file.path(), stored.get());
            } else if (file.acceptedId() == null
                    && tx.versions().of(file.id()).stream().anyMatch(each -> each.state() == Version.State.WITHDRAWN)) {
                withdrawn.add(file.path());
            }
        }
        return new LoadPlan.Facts(
                files.values().stream().map(OrderedLoad::source).toList(),
                withdrawn,
                List.copyOf(loaded.values()),
                feed.schedule(),
                tx.overrides().skipped(Subject.of(own.feed())),
                files.values().stream()
                        .filter(Loads.Loadable::wasReleased)
                        .map(file -> file.file().path())
                        .collect(Collectors.toSet()));
    }

    /** A ledger from a backup does not know a later correction that the table has. That is built on, and never undone. */
    private static boolean isOvertaken(LedgerTransaction tx, Loads.Loadable file, LoadPlan.@Nullable Loaded inTable) {
        return inTable != null
                && file.step().state() == Step.State.DONE
                && !inTable.sha256()
                        .equals(requireNonNull(file.version().content()).sha256())
                && tx.versions().of(file.file().id()).stream()
                        .map(Version::content)
                        .noneMatch(
                                content -> content != null && content.sha256().equals(inTable.sha256()));
    }

    private static LoadPlan.Source source(Loads.Loadable file) {
        Step step = file.step();
        boolean replays = step.approval() != Step.Approval.NONE && !step.state().isOver();
        return new LoadPlan.Source(
                file.file().path(),
                requireNonNull(file.version().content()).sha256(),
                replays ? step.attemptId() : null,
                step.approval() == Step.Approval.RELEASED,
                !file.version().removed());
    }

    private static boolean isOutdated(Step step, FilePath path, Result result) {
        StepAction.Outcome due = outcome(path, result);
        return switch (step.state()) {
            case HELD -> due.state() != Step.State.HELD || !Objects.equals(due.message(), step.message());
            case DONE -> due.state() == Step.State.HELD;
            case SKIPPED, FAILED -> due.state() != step.state();
            default -> false;
        };
    }

    private static StepAction.Outcome outcome(FilePath path, Result result) {
        String held = result.plan().held().get(path);
        if (held != null) {
            return StepAction.Outcome.of(Step.State.HELD, held);
        }
        String skipped = result.plan().skipped().get(path);
        if (skipped != null) {
            return StepAction.Outcome.of(Step.State.SKIPPED, skipped);
        }
        TableChange.Applied applied = result.applied().get(path.toString());
        if (applied == null || applied.missingKeys() == 0) {
            return StepAction.Outcome.done(applied == null ? null : applied.rows());
        }
        String message = "the table lacks " + applied.missingKeys() + " of the file's " + applied.rows() + " keys";
        return new StepAction.Outcome(Step.State.DONE, message, message, applied.rows() - applied.missingKeys());
    }

    private static FilePath parse(String logged) {
        try {
            return FilePath.parse(logged);
        } catch (NameException e) {
            throw new IllegalStateException("the warehouse names a file outside the scheme", e);
        }
    }
}
