package io.batchgate.weeks.model;

import com.google.common.collect.Multimaps;
import io.batchgate.weeks.story.Feed;
import io.batchgate.weeks.story.FileId;
import io.batchgate.weeks.story.Mode;
import io.batchgate.weeks.story.Row;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** The rule itself: a table is the result of applying its files in one order. */
final class Timeline {
    private Timeline() {}

    /** Takes each file's rows. A file with none is not there. */
    static List<Row> table(List<Row> foreignRows, Map<String, Feed> feeds, Map<FileId, List<Row>> files) {
        List<Row> table = new ArrayList<>(foreignRows);
        List<FileId> inOrder = files.keySet().stream()
                .filter(file -> !files.get(file).isEmpty() && !isSuperseded(feeds.get(file.feed()), file, files))
                .sorted(order(feeds))
                .toList();
        Multimaps.index(inOrder, file -> List.of(file.day(), file.feed()))
                .asMap()
                .values()
                .forEach(ofDay -> {
                    FileId first = ofDay.iterator().next();
                    Feed feed = feeds.get(first.feed());
                    if (feed.mode() == Mode.HISTORY) {
                        Periods.addDay(feed, first.day(), List.copyOf(ofDay), files, table);
                    } else {
                        ofDay.forEach(file -> files.get(file).forEach(row -> apply(feed, file, row, table)));
                    }
                });
        return table;
    }

    static Comparator<FileId> order(Map<String, Feed> feeds) {
        return Comparator.comparingInt(FileId::day)
                .thenComparingInt(file -> rank(feeds.get(file.feed()).mode()))
                .thenComparing(FileId.ORDER);
    }

    /** Whether an ALL file of the same feed takes its place. In a history table, only one of its own date does. */
    static boolean isSuperseded(Feed feed, FileId file, Map<FileId, List<Row>> files) {
        return files.keySet().stream()
                .filter(other -> feed.mode().startsOver() || (feed.mode() == Mode.HISTORY && other.day() == file.day()))
                .anyMatch(other -> supersedes(other, file) && !files.get(other).isEmpty());
    }

    /** The day of the feed's last ALL file up to this file's day, or 0. */
    static int baseDay(FileId file, Map<FileId, List<Row>> files) {
        return files.keySet().stream()
                .filter(all -> all.all()
                        && all.feed().equals(file.feed())
                        && all.day() <= file.day()
                        && !files.get(all).isEmpty())
                .mapToInt(FileId::day)
                .max()
                .orElse(0);
    }

    private static boolean supersedes(FileId all, FileId file) {
        return all.all() && all.feed().equals(file.feed()) && all.day() >= file.day() && !all.equals(file);
    }

    private static int rank(Mode mode) {
        return mode.writesRows() ? 0 : mode == Mode.UPDATE ? 1 : 2;
    }

    private static void apply(Feed feed, FileId file, Row sent, List<Row> table) {
        Predicate<Row> named = row -> row.agrees(feed.key(), sent)
                && row.agrees(feed.constants().values().keySet(), feed.constants());
        UnaryOperator<Row> write = row -> row.with(feed.loadedColumns(), sent)
                .with("etl_date", FileId.date(file.day()).toString());
        switch (feed.deletes(sent) ? Mode.DELETE : feed.mode()) {
            case APPEND, REPLACE -> table.add(write.apply(feed.constants()));
            case UPSERT -> {
                if (table.stream().noneMatch(named)) {
                    table.add(write.apply(feed.constants()));
                }
                table.replaceAll(row -> named.test(row) ? write.apply(row) : row);
            }
            case UPDATE -> table.replaceAll(row -> named.test(row) ? row.with(feed.columns(), sent) : row);
            case DELETE -> table.removeIf(named);
            case HISTORY -> throw new IllegalArgumentException("history goes by whole days");
        }
    }
}
