package io.batchgate.weeks.model;

import io.batchgate.weeks.story.Event;
import io.batchgate.weeks.story.Feed;
import io.batchgate.weeks.story.FileId;
import io.batchgate.weeks.story.Row;
import io.batchgate.weeks.story.Story;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What senders, operators and the table's owner have done so far. */
final class Facts {
    /** As they were at the start. Files that come after an edit never reach the model's table. */
    final Map<String, Feed> feeds = new LinkedHashMap<>();

    final Map<FileId, FileHistory> files = new TreeMap<>(FileId.ORDER);
    final List<Row> foreignRows;
    final Set<Event.Send> sent = new HashSet<>();
    final Set<Event.Skip> skips = new HashSet<>();
    final Set<Event.Skip> everSkipped = new HashSet<>();
    final Set<String> paused = new HashSet<>();
    final Set<String> edited = new HashSet<>();

    /** Those released past a gap, or for a loss, since the last comparison. */
    final Set<FileId> justReleased = new HashSet<>();

    boolean hasHadForeignData;

    /** A release has allowed the gateway to change or remove the foreign rows. */
    boolean foreignRowsGivenUp;

    boolean restored;

    Facts(Story story) {
        story.feeds().forEach(feed -> feeds.put(feed.id(), feed));
        foreignRows = story.foreignRows();
        hasHadForeignData = !foreignRows.isEmpty();
    }

    Feed feedOf(FileId file) {
        return feeds.get(file.feed());
    }

    List<FileHistory> filesOf(String feed) {
        return files.values().stream()
                .filter(file -> file.id.feed().equals(feed))
                .toList();
    }

    boolean isSkipped(String feed, int day) {
        return skips.contains(new Event.Skip(feed, day));
    }

    boolean wasEverSkipped(String feed, int day) {
        return everSkipped.contains(new Event.Skip(feed, day));
    }

    boolean followsEdit(FileId file) {
        return file.day() == Story.DAY_AFTER;
    }
}
