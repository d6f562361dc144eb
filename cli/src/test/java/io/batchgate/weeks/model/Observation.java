package io.batchgate.weeks.model;

import io.batchgate.weeks.story.FileId;
import io.batchgate.weeks.story.Row;
import io.batchgate.weeks.story.TableId;
import java.util.List;
import java.util.Map;

/**
 * What a gateway and its tables show when things are quiet.
 *
 * @param readings what each run of a job has seen so far
 */
public record Observation(Map<TableId, TableState> tables, List<Reading> readings) {
    /** The run for {@code day} found that the newest row of its feed was of {@code newestDay}, or 0 with no rows. */
    public record Reading(String feed, int day, int newestDay) {}

    public List<Row> rows(TableId table) {
        return tables.get(table).rows();
    }

    public boolean isHeld(FileId file) {
        return tables.values().stream().anyMatch(table -> table.state(file) == StepState.HELD);
    }

    boolean isOver(FileId file) {
        return tables.get(TableId.MAIN).state(file).isOver() && !isHeld(file);
    }
}
