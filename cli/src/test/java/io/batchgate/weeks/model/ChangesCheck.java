package io.batchgate.weeks.model;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import io.batchgate.weeks.story.Feed;
import io.batchgate.weeks.story.FileId;
import io.batchgate.weeks.story.Row;
import io.batchgate.weeks.story.Story;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Checks that each changes-only file is the exact difference from the last full file, and that they add up to the full files. */
record ChangesCheck(Facts facts, Feed feed, Map<Integer, List<String>> fetched) {
    List<Finding> check() {
        List<Finding> findings = new ArrayList<>();
        if (facts.restored || facts.paused.contains(feed.id())) {
            return findings;
        }
        Map<String, String> previous = Map.of();
        Map<String, String> applied = new HashMap<>();
        boolean begun = false;
        boolean mayWait = false;
        boolean waits = false;
        boolean mustWait = false;
        boolean unbroken = true;
        for (int day = Story.FIRST_DAY; day <= Story.LAST_DAY; day++) {
            FileHistory file = facts.files.get(new FileId(feed.id(), day, true, 0));
            List<String> lines = fetched.get(day);
            if (file == null || !file.isAccepted()) {
                mayWait |= (begun || file != null) && !facts.isSkipped(feed.id(), day);
                waits |= begun && !facts.isSkipped(feed.id(), day);
                mustWait |= begun && !facts.wasEverSkipped(feed.id(), day);
                if (lines != null) {
                    findings.add(wrong(day, "has no full file, but " + lines));
                }
                continue;
            }
            Map<String, String> now = byKey(file.accepted);
            List<String> expected = difference(previous, now);
            if (lines == null) {
                unbroken = false;
                if (!mayWait) {
                    findings.add(wrong(day, "has no file"));
                }
            } else if (waits && feed.has(Feed.Trait.HOLDS_CORRECTIONS)) {
                // A correction that is not released leaves the earlier changes in place.
                unbroken = false;
            } else if (!HashMultiset.create(lines).equals(HashMultiset.create(expected))) {
                findings.add(wrong(day, "has " + lines + " and should have " + expected));
            } else if (mustWait) {
                findings.add(wrong(day, "has not waited for a missing date"));
            } else if (unbroken && !apply(lines, applied).equals(now)) {
                findings.add(wrong(day, "leads to " + applied + " and not to " + now));
            }
            previous = now;
            begun = true;
            waits = false;
            mustWait = false;
        }
        return findings;
    }

    /** The lines that the target may see. */
    private Map<String, String> byKey(List<Row> rows) {
        return rows.stream()
                .filter(row -> !feed.has(Feed.Trait.WHERE) || row.get("cur").equals("CNY"))
                .map(row -> row.line(feed.derivedColumns()))
                .collect(Collectors.toMap(this::key, line -> line));
    }

    private String key(String line) {
        String[] fields = line.split("\\|", -1);
        return feed.key().stream()
                .map(column -> fields[feed.derivedColumns().indexOf(column)])
                .collect(Collectors.joining("|"));
    }

    private static List<String> difference(Map<String, String> before, Map<String, String> after) {
        MapDifference<String, String> difference = Maps.difference(before, after);
        List<String> lines = new ArrayList<>();
        difference.entriesOnlyOnRight().values().forEach(line -> lines.add("I|" + line));
        difference.entriesDiffering().values().forEach(both -> lines.add("U|" + both.rightValue()));
        difference.entriesOnlyOnLeft().values().forEach(line -> lines.add("D|" + line));
        return lines;
    }

    private Map<String, String> apply(List<String> changes, Map<String, String> rows) {
        for (String change : changes) {
            String line = change.substring(2);
            rows.compute(key(line), (key, old) -> change.startsWith("D") ? null : line);
        }
        return rows;
    }

    private static Finding wrong(int day, String what) {
        return new Finding(Finding.Kind.WRONG_CHANGES, "day " + day + " " + what);
    }
}
