package io.batchgate.weeks.story;

import java.util.List;

/**
 * One week: a table, its feeds, and what happens to them.
 *
 * @param calm whether things become quiet after each event
 * @param ownersTable whether the table is there before the first load
 * @param foreignRows what its owner has put in it by then
 */
public record Story(boolean calm, boolean ownersTable, List<Row> foreignRows, List<Feed> feeds, List<Event> events) {
    /** The ids of foreign rows. Only update and delete files name them. */
    public static final List<String> FOREIGN_IDS = List.of("x", "y");

    /** The day after the week. Only a feed that has been edited sends for it. */
    public static final int DAY_AFTER = 17;

    public Story withEvents(List<Event> others) {
        return new Story(calm, ownersTable, foreignRows, feeds, others);
    }

    public Story withFeeds(List<Feed> others) {
        return new Story(calm, ownersTable, foreignRows, others, events);
    }

    public Story withForeignRows(List<Row> others) {
        return new Story(calm, ownersTable, others, feeds, events);
    }
}
