package io.batchgate.weeks.model;

import io.batchgate.weeks.story.Feed;
import io.batchgate.weeks.story.FileId;
import io.batchgate.weeks.story.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the ADD files of an upsert or history feed that lie past a missing date or batch. */
final class Gaps {
    enum Gap {
        NONE,
        /** The docs allow either: a file was released past it, its skip was taken back, or it is unclear whether a batch is missing. */
        POSSIBLE,
        CERTAIN
    }

    private Gaps() {}

    /** Takes the version that each file would have in the table if there were no gaps. */
    static Map<FileId, Gap> of(Facts facts, Feed feed, Map<FileId, List<Row>> versions) {
        Map<FileId, Gap> gaps = new HashMap<>();
        facts.filesOf(feed.id()).stream()
                .filter(file -> !Timeline.isSuperseded(feed, file.id, versions))
                .collect(Collectors.groupingBy(file -> Timeline.baseDay(file.id, versions)))
                .values()
                .forEach(files -> gaps.putAll(upToNextFull(facts, feed, files, versions)));
        return gaps;
    }

    private static Map<FileId, Gap> upToNextFull(
            Facts facts, Feed feed, List<FileHistory> files, Map<FileId, List<Row>> versions) {
        List<FileId> present = files.stream()
                .map(file -> file.id)
                .filter(id -> !versions.get(id).isEmpty())
                .toList();
        Map<FileId, Gap> gaps = new HashMap<>();
        for (FileHistory file : files) {
            Gap gap = Gap.NONE;
            if (!file.id.all()) {
                for (FileId missing : missingBefore(facts, feed, file.id, present)) {
                    boolean open = facts.restored
                            || facts.wasEverSkipped(feed.id(), missing.day())
                            || facts.filesOf(feed.id()).stream()
                                    .anyMatch(later -> later.everReleased && missing.isBefore(later.id));
                    gap = gap == Gap.CERTAIN || !open ? Gap.CERTAIN : Gap.POSSIBLE;
                }
                if (gap == Gap.NONE
                        && files.stream().anyMatch(other -> other.id.isBefore(file.id) && isAwaited(other, present))) {
                    gap = Gap.POSSIBLE;
                }
            }
            gaps.put(file.id, gap);
        }
        return gaps;
    }

    /** A file that has come and is not in the table, or a withdrawn batch after its date's last one. */
    private static boolean isAwaited(FileHistory file, List<FileId> present) {
        return !present.contains(file.id) && (file.isAccepted() || file.id.batch() > 0);
    }

    private static List<FileId> missingBefore(Facts facts, Feed feed, FileId file, List<FileId> present) {
        List<FileId> missing = new ArrayList<>();
        int first = present.isEmpty()
                ? file.day()
                : Math.min(file.day(), present.get(0).day());
        for (int day : IntStream.rangeClosed(first, file.day()).toArray()) {
            List<FileId> ofDay = Stream.concat(present.stream(), Stream.of(file))
                    .filter(each -> each.day() == day && !file.isBefore(each))
                    .toList();
            if (ofDay.isEmpty() && !facts.isSkipped(feed.id(), day)) {
                missing.add(new FileId(feed.id(), day, false, 0));
            }
            IntStream.range(1, ofDay.stream().mapToInt(FileId::batch).max().orElse(0))
                    .mapToObj(batch -> new FileId(feed.id(), day, false, batch))
                    .filter(batch -> !ofDay.contains(batch))
                    .forEach(missing::add);
        }
        return missing;
    }
}
