package io.batchgate.weeks.model;

import io.batchgate.weeks.story.FileId;
import io.batchgate.weeks.story.Row;
import java.util.List;
import java.util.Map;

/**
 * What a gateway and its table show when things are quiet.
 *
 * @param steps by path
 * @param readings what each run of a job has seen so far
 */
public record Observation(Map<String, Step> steps, List<Row> rows, List<Reading> readings) {
    public record Step(StepState state, String message) {}

    /** The run for {@code day} found that the newest row of its feed was of {@code newestDay}, or 0 with no rows. */
    public record Reading(String feed, int day, int newestDay) {}

    public Step step(FileId file) {
        return steps.getOrDefault(file.path(), new Step(StepState.PENDING, "it has no step"));
    }

    public StepState state(FileId file) {
        return step(file).state();
    }
}
