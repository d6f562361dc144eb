package io.batchgate.weeks.model;

import io.batchgate.weeks.story.Feed;
import io.batchgate.weeks.story.FileId;
import io.batchgate.weeks.story.Row;
import io.batchgate.weeks.story.TableId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What is known of one table alone. */
final class TableFacts {
    final TableId id;

    /** As they were at the start. Files that come after an edit never reach the model's table. */
    final Map<String, Feed> feeds = new LinkedHashMap<>();

    final List<Row> foreignRows;

    /** The files that had come when its load was added. They need a step only if later files build on them. */
    final Set<FileId> older;

    /** For each id whose rows were changed by hand, the files that had come by then. */
    final Map<String, Set<FileId>> changedByHand = new HashMap<>();

    TableFacts(TableId id, List<Feed> feeds, List<Row> foreignRows, Set<FileId> older) {
        this.id = id;
        feeds.forEach(feed -> this.feeds.put(feed.id(), feed));
        this.foreignRows = foreignRows;
        this.older = Set.copyOf(older);
    }

    /** The one whose rows are changed by hand. */
    Feed firstFeed() {
        return feeds.values().iterator().next();
    }
}
