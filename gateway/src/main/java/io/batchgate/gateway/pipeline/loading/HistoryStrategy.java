package io.batchgate.gateway.pipeline.loading;

import io.batchgate.gateway.config.FeedLoad;
import io.batchgate.gateway.config.FeedTarget;
import io.batchgate.gateway.ledger.LoadStep;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.pipeline.steps.Outcome;
import io.batchgate.loader.spi.HistoryChange;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import io.batchgate.naming.FilePath;
import io.batchgate.naming.Parts;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The mode {@code history}. Periods carry their dates, so the table itself can be taken back to any day. A late, corrected or
 * withdrawn file needs that, and then only the files from its date on.
 */
final class HistoryStrategy implements LoadStrategy {
    @Override
    public LoadPlan plan(LoadStep step, Timeline timeline, LocalDate horizon) throws WarehouseException {
        FeedLoad owner = timeline.destination().load();
        HistoryChange periods = timeline.periods(owner.rules());
        LoadPlan plan = new LoadPlan();
        FeedFiles files = FeedFiles.governedBy(plan, timeline);
        List<TimelineFile> listed = timeline.listed(path -> FeedTarget.of(path).equals(owner.key()));
        boolean hasRows = periods.hasRows();
        // The list says nothing of a table that was emptied by hand, or that was loaded by other rules.
        List<TimelineFile> before =
                hasRows && listed.stream().allMatch(file -> file.rules().equals(owner.rules())) ? listed : List.of();

        Chain chain = Chain.ofAllDates(files.candidates(before.isEmpty() ? unknown(listed) : before), files.gaps());
        chain.skipped().forEach((path, why) -> plan.outcomes.put(path, Outcome.of(Step.State.SKIPPED, why)));
        chain.held().forEach((path, why) -> plan.outcomes.put(path, Outcome.of(Step.State.HELD, why)));
        plan.history = chain.files();
        plan.shown = chain.files().stream()
                .map(TimelineFile::date)
                .max(Comparator.naturalOrder())
                .orElse(null);
        List<TimelineFile> past = past(chain.files(), before, hasRows);
        if (!hasRows && !past.isEmpty()) {
            plan.risks.add(Message.of(
                    "pipeline.history-lacks-files",
                    past.get(0).path().fileName(),
                    Parts.format(past.get(past.size() - 1).date())));
        }
        List<TimelineFile> after =
                chain.files().subList(past.size(), chain.files().size());

        int same = 0;
        while (same < Math.min(before.size(), after.size()) && before.get(same).equals(after.get(same))) {
            same++;
        }
        Set<FilePath> everLoaded = before.isEmpty() ? everLoaded(files.steps(), timeline) : Set.of();
        // With no list, the rows of a withdrawn file may be there all the same. Its own step may come too late to see
        // that.
        Stream<LocalDate> unloaded =
                before.isEmpty() ? awaitingUnload(step, files.steps(), everLoaded, timeline) : Stream.empty();
        LocalDate first = Stream.concat(
                        unloaded,
                        Stream.concat(before.stream().skip(same), after.stream().skip(same))
                                .map(TimelineFile::date))
                .min(Comparator.naturalOrder())
                .orElse(null);
        if (first == null) {
            return plan;
        }
        Stream<FilePath> known = before.isEmpty()
                ? Stream.concat(listed.stream().map(TimelineFile::path), everLoaded.stream())
                : before.stream().map(TimelineFile::path);
        long unknown = periods.countUnknown(
                first,
                known.map(path -> path.folder().date())
                        .filter(date -> !date.isBefore(first))
                        .collect(Collectors.toSet()));
        if (unknown > 0) {
            plan.risks.add(Message.of("pipeline.loses-periods", unknown, Parts.format(first)));
        }
        if (same == before.size() && same > 0 && unknown == 0) {
            plan.baseline = before.get(same - 1);
            plan.writes.addAll(after.subList(same, after.size()));
            return plan;
        }
        // A file that is not there has no effect by itself, so the files after it are needed too.
        List<TimelineFile> again = chain.files().stream()
                .filter(file -> !file.date().isBefore(first))
                .toList();
        plan.rewind = new LoadPlan.Rewind(
                first,
                listed.stream()
                        .filter(file -> before.isEmpty() || !file.date().isBefore(first))
                        .toList());
        plan.writes.addAll(again);
        return plan;
    }

    /** Another file's step may have loaded a file whose own step has never run. */
    private static Set<FilePath> everLoaded(List<LoadStep> steps, Timeline timeline) {
        return steps.stream()
                .filter(step ->
                        step.wasDone() || !timeline.records().loads(step).isEmpty())
                .map(LoadStep::path)
                .collect(Collectors.toSet());
    }

    /** A file that was never loaded has nothing to undo, and the table's periods of its date are another program's. */
    private static Stream<LocalDate> awaitingUnload(
            LoadStep own, List<LoadStep> steps, Set<FilePath> loaded, Timeline timeline) {
        boolean mayHaveLoaded = !timeline.records().loads(own).isEmpty()
                || timeline.entry(own.path()).isPresent()
                || timeline.destination().mayHaveForgotten(own.path(), own.versionId());
        return steps.stream()
                .filter(step -> step.kind() == Step.Kind.UNLOAD)
                .filter(step -> step.id() == own.id()
                        ? mayHaveLoaded
                        : (step.current() && !step.state().isOver() && loaded.contains(step.path())))
                .map(step -> step.path().folder().date());
    }

    /** The listed files that a restored ledger has forgotten. No replay may leave them out. */
    private static List<TimelineFile> unknown(List<TimelineFile> listed) {
        return listed.stream().filter(file -> file.step() == null).toList();
    }

    /** The first files, which were loaded once and are now left to the table's own rows, since the store lacks one of them. */
    private static List<TimelineFile> past(List<TimelineFile> chain, List<TimelineFile> before, boolean hasRows) {
        List<TimelineFile> done = chain.stream()
                .takeWhile(file -> file.loadId() == 0 && file.knownStep().state() == Step.State.DONE)
                .toList();
        LocalDate start = !before.isEmpty()
                ? before.get(0).date()
                : done.stream()
                        .filter(file -> !file.isStored())
                        .map(file -> file.date().plusDays(1))
                        .max(Comparator.naturalOrder())
                        .orElse(Chain.FIRST_DATE);
        // Increments have nothing to build on in an empty table.
        LocalDate first = hasRows || start.equals(Chain.FIRST_DATE)
                ? start
                : chain.stream()
                        .filter(file -> file.isFull() && !file.date().isBefore(start))
                        .map(TimelineFile::date)
                        .findFirst()
                        .orElse(Chain.FIRST_DATE);
        return done.stream().filter(file -> file.date().isBefore(first)).toList();
    }
}
