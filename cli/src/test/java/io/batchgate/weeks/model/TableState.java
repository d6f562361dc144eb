package io.batchgate.weeks.model;

import io.batchgate.weeks.story.FileId;
import io.batchgate.weeks.story.Row;
import java.util.List;
import java.util.Map;

/** One table's rows and, by path, the steps that load it. */
public record TableState(Map<String, Step> steps, List<Row> rows) {
    public record Step(StepState state, String message) {}

    Step step(FileId file) {
        return steps.getOrDefault(file.path(), new Step(StepState.ABSENT, "it has no step"));
    }

    StepState state(FileId file) {
        return step(file).state();
    }
}
