package io.batchgate.weeks.model;

import io.batchgate.weeks.story.Row;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Checks that what the table's owner wrote in the memo column stays, unless a delete file or a release takes it. */
final class MemoCheck {
    private final Map<String, String> memoById = new TreeMap<>();
    private final Set<String> deletableIds = new HashSet<>();
    private boolean deletesByGroup;

    void filled(String id, String memo) {
        memoById.put(id, memo);
    }

    void deleteFileCame(List<Row> rows) {
        rows.forEach(row -> deletableIds.add(row.get("id")));
        deletesByGroup |= deletableIds.contains("");
    }

    void giveUp() {
        memoById.clear();
    }

    /** Takes the table as it was when last seen, and as it is now. */
    List<Finding> check(List<Row> before, List<Row> now) {
        return memoById.entrySet().stream()
                .filter(memo -> !deletesByGroup && !deletableIds.contains(memo.getKey()))
                .filter(memo -> count(now, memo) < count(before, memo))
                .map(memo -> new Finding(
                        Finding.Kind.LOST_VALUE,
                        "a row with the id " + memo.getKey() + " had the memo " + memo.getValue()))
                .toList();
    }

    private static long count(List<Row> rows, Map.Entry<String, String> memo) {
        return rows.stream()
                .filter(row ->
                        row.get("id").equals(memo.getKey()) && row.get("memo").equals(memo.getValue()))
                .count();
    }
}
