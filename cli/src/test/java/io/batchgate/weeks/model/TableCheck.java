package io.batchgate.weeks.model;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import io.batchgate.weeks.story.FileId;
import io.batchgate.weeks.story.Row;
import io.batchgate.weeks.story.Story;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Compares the table with the timeline. A file whose step is over counts with its accepted version. Any other keeps the
 * version that it had, and where that may be one of several, the table must fit one of them.
 */
record TableCheck(Facts facts, TableFacts table, TableState seen) {
    private record Candidate(Map<FileId, List<Row>> versions, List<Finding> holds, List<Row> missing, List<Row> extra) {
        int distance() {
            return missing.size() + extra.size();
        }
    }

    /** Also narrows each file's earlier versions to those that the table can have. */
    List<Finding> check() {
        List<FileHistory> files = facts.filesOf(table);
        table.changedByHand
                .values()
                .removeIf(known -> files.stream().anyMatch(file -> !known.contains(file.id) && hasHealed(file)));
        List<Candidate> candidates =
                Lists.cartesianProduct(
                                files.stream().map(this::possibleVersions).toList())
                        .stream()
                        .flatMap(choice -> candidates(files, choice))
                        .toList();
        Candidate best = Collections.min(
                candidates,
                Comparator.comparingInt(Candidate::distance)
                        .thenComparingInt(each -> each.holds().size()));
        List<Finding> findings = new ArrayList<>();
        if (best.distance() > 0) {
            findings.add(new Finding(
                    Finding.Kind.WRONG_TABLE,
                    table.id + " lacks " + best.missing() + " and should not have " + best.extra()));
        }
        findings.addAll(best.holds());
        for (FileHistory file : files) {
            file.earlier.removeAll(table.id);
            candidates.stream()
                    .filter(each -> each.distance() == best.distance())
                    .forEach(each -> file.earlier.put(table.id, each.versions().get(file.id)));
        }
        return findings;
    }

    private boolean hasHealed(FileHistory file) {
        return file.id.all()
                && file.id.feed().equals(table.firstFeed().id())
                && file.isAccepted()
                && !file.predatesRestore
                && seen.state(file.id) == StepState.DONE;
    }

    private List<List<Row>> possibleVersions(FileHistory file) {
        if (facts.followsEdit(file.id)) {
            return List.of(FileHistory.NONE);
        }
        Set<List<Row>> versions = new LinkedHashSet<>(file.earlier.get(table.id));
        if (file.awaitsRelease) {
            versions.add(file.inForce);
        }
        boolean over = seen.state(file.id).isOver();
        if (file.predatesRestore) {
            if (!file.forgotten) {
                versions.add(file.accepted);
            }
        } else if (over) {
            return List.of(file.accepted);
        } else if (seen.state(file.id) == StepState.BLOCKED && !file.awaitsRelease) {
            // Another file's step may have loaded it.
            versions.add(file.accepted);
        } else if (!file.awaitsRelease && facts.hasHadForeignData && file.changes > 1) {
            // It may have loaded before a rerun was held.
            versions.add(file.accepted);
        }
        return List.copyOf(versions);
    }

    private Stream<Candidate> candidates(List<FileHistory> files, List<List<Row>> choice) {
        Map<FileId, List<Row>> versions = new HashMap<>();
        for (int at = 0; at < files.size(); at++) {
            versions.put(files.get(at).id, choice.get(at));
        }
        Map<FileId, Gaps.Gap> gaps = new HashMap<>();
        table.feeds.values().stream()
                .filter(feed -> feed.mode().merges())
                .forEach(feed -> gaps.putAll(Gaps.of(facts, feed, versions)));
        Collection<List<FileId>> doubtful = gaps.keySet().stream()
                .filter(file ->
                        gaps.get(file) == Gaps.Gap.POSSIBLE && !seen.state(file).isOver())
                .sorted(FileId.ORDER)
                .collect(Collectors.groupingBy(file -> List.of(file.feed(), Timeline.baseDay(file, versions))))
                .values();
        // Up to the next full file, the files past a possible gap are out of the table from any one of them on, or not
        // at all.
        List<List<List<FileId>>> tails = doubtful.stream()
                .map(run -> IntStream.rangeClosed(0, run.size())
                        .mapToObj(kept -> run.subList(kept, run.size()))
                        .toList())
                .toList();
        return Lists.cartesianProduct(tails).stream().map(out -> {
            Map<FileId, List<Row>> inTable = new HashMap<>(versions);
            inTable.replaceAll((file, rows) ->
                    gaps.get(file) == Gaps.Gap.CERTAIN || out.stream().anyMatch(tail -> tail.contains(file))
                            ? FileHistory.NONE
                            : rows);
            return candidate(inTable, gaps);
        });
    }

    private Candidate candidate(Map<FileId, List<Row>> versions, Map<FileId, Gaps.Gap> gaps) {
        Multiset<Row> expected = comparable(Timeline.table(table.foreignRows, table.feeds, versions));
        Multiset<Row> actual = comparable(seen.rows());
        return new Candidate(
                versions,
                new Holds(facts, table, seen).check(gaps),
                List.copyOf(Multisets.difference(expected, actual)),
                List.copyOf(Multisets.difference(actual, expected)));
    }

    private Multiset<Row> comparable(List<Row> rows) {
        return rows.stream()
                .filter(row -> !facts.foreignRowsGivenUp || !Story.FOREIGN_IDS.contains(row.get("id")))
                .map(row -> table.changedByHand.containsKey(row.get("id")) ? row.with("amount", "") : row)
                .map(row -> row.with("memo", "").with("etl_load_id", ""))
                .collect(Collectors.toCollection(HashMultiset::create));
    }
}
