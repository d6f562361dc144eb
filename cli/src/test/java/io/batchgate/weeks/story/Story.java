package io.batchgate.weeks.story;

import java.util.List;
import java.util.Optional;

/**
 * One week: a table, its feeds, and what happens to them.
 *
 * @param calm whether things become quiet after each event
 * @param ownersTable whether the table is there before the first load
 * @param foreignRows what its owner has put in it by then
 * @param secondLoad the mode in which the first feed loads a further table
 */
public record Story(
        boolean calm,
        boolean ownersTable,
        List<Row> foreignRows,
        List<Feed> feeds,
        Optional<Mode> secondLoad,
        List<Event> events) {
    /** The ids of foreign rows. Only update and delete files name them. */
    public static final List<String> FOREIGN_IDS = List.of("x", "y");

    /** A Monday. */
    public static final int FIRST_DAY = 10;

    public static final int LAST_DAY = 16;

    /** The day after the week. Only a feed that has been edited sends for it. */
    public static final int DAY_AFTER = LAST_DAY + 1;

    /** The end of a period that still stands. */
    public static final String OPEN = "9999-12-31";

    /** The feeds as they load one table. */
    public List<Feed> feeds(TableId table) {
        return table == TableId.MAIN
                ? feeds
                : secondLoad.map(feeds.get(0)::inMode).stream().toList();
    }

    public boolean has(Feed.Trait trait) {
        return feeds.stream().anyMatch(feed -> feed.has(trait));
    }

    public boolean hasJobs() {
        return has(Feed.Trait.JOB) || has(Feed.Trait.WEEKLY_TOTAL) || has(Feed.Trait.RUNNING_TOTAL);
    }

    public boolean beginsWithSecondLoad() {
        return secondLoad.isPresent() && !events.contains(new Event.AddLoad());
    }

    public Story withEvents(List<Event> others) {
        return new Story(calm, ownersTable, foreignRows, feeds, secondLoad, others);
    }

    public Story withFeeds(List<Feed> others) {
        boolean sameFirst = others.get(0).id().equals(feeds.get(0).id());
        return new Story(calm, ownersTable, foreignRows, others, secondLoad.filter(mode -> sameFirst), events);
    }

    public Story withForeignRows(List<Row> others) {
        return new Story(calm, ownersTable, others, feeds, secondLoad, events);
    }

    public Story withoutSecondLoad() {
        return new Story(calm, ownersTable, foreignRows, feeds, Optional.empty(), events);
    }
}
