package io.batchgate.weeks.model;

import io.batchgate.weeks.story.Feed;
import io.batchgate.weeks.story.FileId;
import io.batchgate.weeks.story.Row;
import io.batchgate.weeks.story.Story;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The rule of a history table: a row for each key and each run of days that ended with the same values. */
final class Periods {
    private Periods() {}

    /** Adds one day to the table. Takes that day's files of one feed, in order. */
    static void addDay(Feed feed, int day, List<FileId> files, Map<FileId, List<Row>> versions, List<Row> table) {
        Map<String, Row> before = new HashMap<>();
        table.stream()
                .filter(row -> row.get("branch").equals(feed.branch())
                        && row.get("valid_to").equals(Story.OPEN))
                .forEach(row -> before.put(row.line(feed.key()), row));
        Map<String, Row> after = new HashMap<>(before);
        for (FileId file : files) {
            if (file.all()) {
                after.clear();
            }
            versions.get(file)
                    .forEach(row -> after.compute(row.line(feed.key()), (key, old) -> feed.deletes(row) ? null : row));
        }
        List<String> tracked = new ArrayList<>(feed.loadedColumns());
        if (feed.has(Feed.Trait.IGNORES)) {
            tracked.remove(Feed.IGNORED);
        }
        String date = FileId.date(day).toString();
        before.forEach((key, open) -> {
            if (after.containsKey(key) && after.get(key).agrees(tracked, open)) {
                after.remove(key);
            } else {
                table.set(table.indexOf(open), open.with("valid_to", date));
            }
        });
        after.values()
                .forEach(row -> table.add(feed.constants()
                        .with(feed.loadedColumns(), row)
                        .with("etl_date", date)
                        .with("valid_from", date)
                        .with("valid_to", Story.OPEN)));
    }
}
