package io.batchgate.faults.check;

import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What each mode makes of a feed's files, as the manual describes it. */
final class TableModel {
    private TableModel() {}

    /** Of the files in force, those that the table is made of, oldest first. */
    static List<Content> standing(Feed.Mode mode, Collection<Content> inForce) {
        List<Content> byDate =
                inForce.stream().sorted(Comparator.comparingInt(Content::day)).toList();
        if (mode == Feed.Mode.APPEND || byDate.isEmpty()) {
            return byDate;
        }
        int first = byDate.size() - 1;
        while (first > 0 && !byDate.get(first).isFull()) {
            first--;
        }
        int end = first + 1;
        while (end < byDate.size()
                && byDate.get(end).day() == byDate.get(end - 1).day() + 1) {
            end++;
        }
        return byDate.subList(first, end);
    }

    static Collection<Row> rows(Feed.Mode mode, List<Content> standing) {
        List<Row> all = standing.stream().flatMap(file -> file.rows().stream()).toList();
        if (mode != Feed.Mode.UPSERT) {
            return all;
        }
        Map<Long, Row> byKey = new LinkedHashMap<>();
        all.forEach(row -> byKey.put(row.id(), row));
        return byKey.values();
    }
}
