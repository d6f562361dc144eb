package io.batchgate.weeks.model;

import io.batchgate.weeks.story.Feed;
import io.batchgate.weeks.story.FileId;
import io.batchgate.weeks.story.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Checks that no step of a table has failed, stands still or is missing. */
record StepCheck(Facts facts, TableFacts table, TableState seen) {
    List<Finding> check() {
        List<Finding> findings = new ArrayList<>();
        for (FileHistory file : facts.filesOf(table)) {
            TableState.Step step = seen.step(file.id);
            String detail = table.id + ", " + file.id + ": " + step.message();
            boolean due = !facts.paused.contains(file.id.feed()) && !file.forgotten;
            if (step.state() == StepState.FAILED) {
                findings.add(new Finding(Finding.Kind.FAILED_STEP, detail));
            } else if (step.state() == StepState.PENDING && due) {
                findings.add(new Finding(Finding.Kind.NEVER_QUIET, detail));
            } else if (step.state() == StepState.ABSENT && due && (!table.older.contains(file.id) || isBuiltOn(file))) {
                findings.add(new Finding(Finding.Kind.MISSING_STEP, detail));
            }
        }
        return findings;
    }

    /** A load that was added later must have all files from the last full one before any file that it has loaded. */
    private boolean isBuiltOn(FileHistory file) {
        Feed feed = table.feeds.get(file.id.feed());
        Map<FileId, List<Row>> accepted =
                facts.filesOf(table).stream().collect(Collectors.toMap(each -> each.id, each -> each.accepted));
        return feed.mode().merges()
                && !facts.restored
                && file.isAccepted()
                && !Timeline.isSuperseded(feed, file.id, accepted)
                && accepted.keySet().stream().noneMatch(other -> seen.state(other) == StepState.BLOCKED)
                && accepted.keySet().stream()
                        .filter(other -> !accepted.get(other).isEmpty() && seen.state(other) == StepState.DONE)
                        .anyMatch(other -> Timeline.baseDay(other, accepted) <= file.id.day());
    }
}
