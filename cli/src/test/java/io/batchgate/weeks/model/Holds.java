package io.batchgate.weeks.model;

import io.batchgate.weeks.story.FileId;
import io.batchgate.weeks.story.Mode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Says which steps must be held, and which may be. */
record Holds(Facts facts, TableFacts table, TableState seen) {
    List<Finding> check(Map<FileId, Gaps.Gap> gaps) {
        List<Finding> findings = new ArrayList<>();
        for (FileHistory file : facts.filesOf(table)) {
            Gaps.Gap gap = file.isAccepted() ? gaps.getOrDefault(file.id, Gaps.Gap.NONE) : Gaps.Gap.NONE;
            TableState.Step step = seen.step(file.id);
            if (step.state() == StepState.HELD && !mayBeHeld(file, gap)) {
                findings.add(new Finding(Finding.Kind.NEEDLESS_HOLD, file.id + ": " + step.message()));
            }
            if (step.state().isOver() && mustBeHeld(file, gap)) {
                findings.add(new Finding(Finding.Kind.MISSING_HOLD, file.id + " is " + step.state()));
            }
        }
        return findings;
    }

    private boolean mustBeHeld(FileHistory file, Gaps.Gap gap) {
        return file.awaitsRelease || facts.followsEdit(file.id) || gap == Gaps.Gap.CERTAIN;
    }

    private boolean mayBeHeld(FileHistory file, Gaps.Gap gap) {
        boolean pastGap =
                gap != Gaps.Gap.NONE && (!facts.justReleased.contains(file.id) || followsHeldCorrection(file));
        return pastGap
                || file.awaitsRelease
                || file.mayAwaitRelease
                || facts.followsEdit(file.id)
                || facts.restored
                || (facts.hasHadForeignData && !onlyAddsToTheEnd(file));
    }

    private boolean followsHeldCorrection(FileHistory file) {
        return facts.filesOf(file.id.feed()).stream()
                .anyMatch(other -> other.id.isBefore(file.id) && (other.awaitsRelease || other.mayAwaitRelease));
    }

    /** Nothing has to be undone for such a file, so nothing foreign is at risk. */
    private boolean onlyAddsToTheEnd(FileHistory file) {
        Comparator<FileId> order = Timeline.order(facts.feeds);
        return file.changes == 1
                && facts.feedOf(file.id).mode() != Mode.DELETE
                && !((file.id.all() || facts.hasMoved)
                        && facts.feedOf(file.id).mode().startsOver())
                && facts.files.keySet().stream()
                        .filter(other -> !other.equals(file.id))
                        .allMatch(other -> order.compare(other, file.id) < 0
                                && seen.state(other).isOver());
    }
}
