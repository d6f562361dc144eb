package io.batchgate.weeks.model;

import io.batchgate.weeks.story.Event;
import io.batchgate.weeks.story.Feed;
import io.batchgate.weeks.story.FileId;
import io.batchgate.weeks.story.Story;
import io.batchgate.weeks.story.TableId;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What senders, operators and the table's owner have done so far. */
final class Facts {
    final Map<TableId, TableFacts> tables = new EnumMap<>(TableId.class);

    /** As they load the main table. */
    final Map<String, Feed> feeds;

    final Map<FileId, FileHistory> files = new TreeMap<>(FileId.ORDER);

    final Set<Event.Send> sent = new HashSet<>();
    final Set<Event.Skip> skips = new HashSet<>();
    final Set<Event.Skip> everSkipped = new HashSet<>();
    final Set<String> paused = new HashSet<>();
    final Set<String> edited = new HashSet<>();

    /** Those released past a gap, or for a loss, since the last comparison. */
    final Set<FileId> justReleased = new HashSet<>();

    boolean hasHadForeignData;

    /** A table was renamed or copied, after which a {@code replace} or {@code upsert} feed makes its rows anew. */
    boolean hasMoved;

    /** A release has allowed the gateway to change or remove the foreign rows. */
    boolean foreignRowsGivenUp;

    boolean hasBeenChangedByHand;

    boolean restored;

    Facts(Story story) {
        addTable(story, TableId.MAIN);
        if (story.beginsWithSecondLoad()) {
            addTable(story, TableId.EXTRA);
        }
        feeds = tables.get(TableId.MAIN).feeds;
        hasHadForeignData = !story.foreignRows().isEmpty();
    }

    void addTable(Story story, TableId id) {
        tables.put(
                id,
                new TableFacts(
                        id, story.feeds(id), id == TableId.MAIN ? story.foreignRows() : List.of(), files.keySet()));
        files.values().forEach(file -> file.earlier.replaceValues(id, Set.of(FileHistory.NONE)));
    }

    List<FileHistory> filesOf(TableFacts table) {
        return files.values().stream()
                .filter(file -> table.feeds.containsKey(file.id.feed()))
                .toList();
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
