package io.batchgate.weeks.model;

import io.batchgate.weeks.story.Feed;
import io.batchgate.weeks.story.FileId;
import io.batchgate.weeks.story.Row;
import io.batchgate.weeks.story.TableId;
import java.util.List;
import java.util.Map;

/**
 * What a gateway and its tables show when things are quiet.
 *
 * @param readings what each run of a job has seen so far
 * @param totals those of the dates for which their job is done
 * @param changes the lines of each file that the changes-only target can fetch, by day
 */
public record Observation(
        Map<TableId, TableState> tables,
        List<Reading> readings,
        List<Total> totals,
        Map<Integer, List<String>> changes) {
    /** Has no {@code amount} if the job wrote none. */
    public record Total(Feed.Trait job, int day, String amount) {}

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
