package io.batchgate.weeks.play;

import io.batchgate.weeks.model.Finding;
import io.batchgate.weeks.model.Model;
import io.batchgate.weeks.model.Observation;
import io.batchgate.weeks.model.StepState;
import io.batchgate.weeks.model.TableState;
import io.batchgate.weeks.story.Feed;
import io.batchgate.weeks.story.Row;
import io.batchgate.weeks.story.Story;
import io.batchgate.weeks.story.TableId;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Waits until a week's gateway is quiet, and has the model judge what it shows. */
final class Referee {
    /** Ends a week. */
    static final class FindingException extends Exception {
        private static final long serialVersionUID = 1;
        final transient Finding finding;

        FindingException(Finding finding) {
            super(finding.toString());
            this.finding = finding;
        }
    }

    private final Story story;
    private final Model model;
    private final Installation gateway;
    private final Map<TableId, Table> tables;
    private final Set<Finding.Kind> ignored;
    private final Tally tally;
    private final Set<String> held = new HashSet<>();

    /** Null once anything has happened since. */
    private Observation last;

    Referee(
            Story story,
            Model model,
            Installation gateway,
            Map<TableId, Table> tables,
            Set<Finding.Kind> ignored,
            Tally tally) {
        this.story = story;
        this.model = model;
        this.gateway = gateway;
        this.tables = tables;
        this.ignored = ignored;
        this.tally = tally;
    }

    void somethingHappened() {
        last = null;
    }

    boolean isUpToDate() {
        return last != null;
    }

    void awaitChecks() throws Exception {
        requireNone(Finding.Kind.NEVER_QUIET, gateway.awaitChecks());
    }

    Observation compare() throws Exception {
        if (last == null) {
            requireNone(Finding.Kind.NEVER_QUIET, gateway.awaitQuiet());
            requireNone(Finding.Kind.FAILED_STEP, gateway.ledger().jobRuns("FAILED"));
            Map<TableId, TableState> states = new EnumMap<>(TableId.class);
            for (TableId id : TableId.values()) {
                states.put(
                        id,
                        new TableState(
                                gateway.ledger().steps(id),
                                story.feeds(id).isEmpty()
                                        ? List.of()
                                        : tables.get(id).rows()));
            }
            last = new Observation(
                    states, story.hasJobs() ? tables.get(TableId.MAIN).readings() : List.of(), totals(), changes());
            tally.saw("totals", last.totals().size());
            tally.saw("changes-only files", last.changes().size());
            tally.saw(model.isExact() ? "table comparisons" : "looks at the steps alone", 1);
            states.forEach((id, state) -> state.steps().forEach((path, step) -> {
                if (step.state() != StepState.HELD) {
                    held.remove(id + path);
                } else if (held.add(id + path)) {
                    tally.saw("holds", 1);
                }
            }));
            for (Finding finding : model.judge(last)) {
                report(finding);
            }
        }
        return last;
    }

    void finish() throws Exception {
        tally.saw("job runs", compare().readings().size());
        tally.saw("held job runs", gateway.ledger().jobRuns("HELD").size());
    }

    void report(Finding finding) throws FindingException {
        if (!ignored.contains(finding.kind())) {
            throw new FindingException(finding);
        }
    }

    private List<Observation.Total> totals() throws Exception {
        List<Observation.Total> totals = new ArrayList<>();
        for (Feed.Trait job : List.of(Feed.Trait.WEEKLY_TOTAL, Feed.Trait.RUNNING_TOTAL)) {
            int first = job == Feed.Trait.WEEKLY_TOTAL ? Story.LAST_DAY : Story.FIRST_DAY;
            for (int day = first; day <= Story.LAST_DAY; day++) {
                if (story.has(job) && gateway.isDone(HomeWriter.idOf(job), day)) {
                    totals.add(tables.get(TableId.MAIN).total(job, day));
                }
            }
        }
        return totals;
    }

    private Map<Integer, List<String>> changes() throws IOException {
        return story.has(Feed.Trait.CHANGES_ONLY)
                ? gateway.fetchChanges(story.feeds().get(0).id())
                : Map.of();
    }

    private static void requireNone(Finding.Kind kind, List<Row> rows) throws FindingException {
        if (!rows.isEmpty()) {
            throw new FindingException(new Finding(kind, rows.toString()));
        }
    }
}
