package io.batchgate.weeks.story;

import java.util.List;

/**
 * One thing that happens in a week. The player passes over one that does not fit the state that things are in, so any
 * part of a story is a story too.
 */
public sealed interface Event {
    /** A first version, a correction or a repeat, depending on what came before. */
    record Send(FileId file, List<Row> rows) implements Event {}

    /** A version that its check rejects. */
    record SendBad(FileId file) implements Event {}

    /** An empty correction, which the gateway must hold and an operator then rejects. */
    record SendEmpty(FileId file) implements Event {}

    /** Refuses a correction that its feed holds. */
    record Reject(FileId file) implements Event {}

    record RerunFile(FileId file) implements Event {}

    record Unskip(String feed, int day) implements Event {}

    record Withdraw(FileId file) implements Event {}

    record Skip(String feed, int day) implements Event {}

    record Rerun(String feed, int day) implements Event {}

    /** Releases one of the files that are held by then. */
    record Release(int choice) implements Event {}

    record Pause(String feed) implements Event {}

    record Resume(String feed) implements Event {}

    /** Changes a feed's mode, key or constants. */
    record Edit(Feed feed) implements Event {}

    /** Widens a column in every feed, which changes no row. */
    record Widen() implements Event {}

    /** Tries to add a replace feed for the whole table, under the database's second name. */
    record AddRival() implements Event {}

    /** The table's owner fills a column that no feed has. */
    record FillMemo(String id, String memo) implements Event {}

    /** Changes an amount in an upsert table, which the next full file must put right. */
    record ChangeByHand(TableId table, String id) implements Event {}

    /** The feed has only its first load until then. */
    record AddLoad() implements Event {}

    record ReorderLoads() implements Event {}

    record RenameTable(TableId table) implements Event {}

    /** Copies the table, and no log, to another database, which the feeds load from then on. */
    record CopyTable() implements Event {}

    record OutageBegins() implements Event {}

    record OutageEnds() implements Event {}

    record Restart() implements Event {}

    record Backup() implements Event {}

    record Restore() implements Event {}

    /** Waits until things are quiet, and compares the table with the model. */
    record Compare() implements Event {}
}
