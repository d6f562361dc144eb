package io.batchgate.gateway.pipeline.loading;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.Feed;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.LedgerTransaction;
import io.batchgate.gateway.ledger.Subject;
import io.batchgate.gateway.ledger.TrackedFile;
import io.batchgate.gateway.ledger.Version;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.ledger.model.VersionState;
import io.batchgate.gateway.pipeline.steps.Outcome;
import io.batchgate.gateway.pipeline.steps.StepAction;
import io.batchgate.gateway.pipeline.steps.StepSequence;
import io.batchgate.loader.spi.TableChange;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.NameException;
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
    private final OrderedStrategy strategy;
    private final Ledger ledger;
    private final LoadStrategy.Context context;
    private final Map<FilePath, Loadable> files = new HashMap<>();
    private final Set<FilePath> withdrawn = new HashSet<>();

    private record Result(LoadPlan plan, Map<String, TableChange.Applied> applied) {}

    OrderedLoad(StepAction.Work work, OrderedStrategy strategy, LoadStrategy.Context context) {
        this.work = work;
        this.feed = context.feeds().of(work.file().path()).orElseThrow();
        this.strategy = strategy;
        this.ledger = context.ledger();
        this.context = context;
    }

    Outcome perform() throws WarehouseException, IOException {
        Result result = context.loader().change(context.destination().table(), this::update);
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
        LoadPlan plan = strategy.plan(
                work.step(), facts, table, before.size() > facts.loaded().size());
        if (plan.rebuilds()) {
            table.clear();
        }
        for (LoadPlan.Source source : plan.loads()) {
            LoadRoute.Input input = context.route().of(requireNonNull(files.get(source.path())));
            strategy.operation(source.path().extent()).apply(table, input.load(), input.rows());
        }
        if (work.step().kind() == Step.Kind.UNLOAD
                && withdrawn.contains(work.file().path())
                && !plan.held().containsKey(work.file().path())) {
            table.forget(work.file().path().toString());
        }
        // It is noted before the commit, since a try after a crash would find nothing left to tell it by.
        // A change of the newest date itself reaches its jobs as a new version.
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
            Optional<Loadable> stored = Loadable.inForce(tx, file);

            if (stored.isPresent() && isOvertaken(tx, stored.get(), loaded.get(file.path()))) {
                continue;
            }

            if (stored.isPresent()
                    && (strategy.replays() || !stored.get().step().state().isOver())) {
                files.put(file.path(), stored.get());
            } else if (file.acceptedId() == null
                    && tx.versions().of(file.id()).stream().anyMatch(each -> each.state() == VersionState.WITHDRAWN)) {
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
                        .filter(Loadable::wasReleased)
                        .map(file -> file.file().path())
                        .collect(Collectors.toSet()));
    }

    /** A ledger from a backup does not know a later correction that the table has. That is built on, and never undone. */
    private static boolean isOvertaken(LedgerTransaction tx, Loadable file, LoadPlan.@Nullable Loaded inTable) {
        return inTable != null
                && file.step().state() == Step.State.DONE
                && !inTable.sha256()
                        .equals(requireNonNull(file.version().content()).sha256())
                && tx.versions().of(file.file().id()).stream()
                        .map(Version::content)
                        .noneMatch(
                                content -> content != null && content.sha256().equals(inTable.sha256()));
    }

    private static LoadPlan.Source source(Loadable file) {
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
        Outcome due = outcome(path, result);
        return switch (step.state()) {
            case HELD -> due.state() != Step.State.HELD || !Objects.equals(due.message(), step.message());
            case DONE -> due.state() == Step.State.HELD;
            case SKIPPED, FAILED -> due.state() != step.state();
            default -> false;
        };
    }

    private static Outcome outcome(FilePath path, Result result) {
        Message held = result.plan().held().get(path);
        if (held != null) {
            return Outcome.of(Step.State.HELD, held);
        }
        Message skipped = result.plan().skipped().get(path);
        if (skipped != null) {
            return Outcome.of(Step.State.SKIPPED, skipped);
        }
        TableChange.Applied applied = result.applied().get(path.toString());
        if (applied == null || applied.missingKeys() == 0) {
            return Outcome.done(applied == null ? null : applied.rows());
        }
        Message message = Message.of("pipeline.keys-missing", applied.missingKeys(), applied.rows());
        return new Outcome(Step.State.DONE, message, applied.rows() - applied.missingKeys(), false, null);
    }

    private static FilePath parse(String logged) {
        try {
            return FilePath.parse(logged);
        } catch (NameException e) {
            throw new IllegalStateException("the warehouse names a file outside the scheme", e);
        }
    }
}
