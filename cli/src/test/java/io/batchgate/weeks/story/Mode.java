package io.batchgate.weeks.story;

import java.util.Locale;

/** How a feed's files change the table. */
public enum Mode {
    APPEND,
    REPLACE,
    UPSERT,
    HISTORY,
    UPDATE,
    DELETE;

    public boolean writesRows() {
        return this != UPDATE && this != DELETE;
    }

    /** Whether an ALL file takes the place of the feed's earlier files. */
    public boolean startsOver() {
        return this == REPLACE || this == UPSERT;
    }

    /** Whether its ADD files change rows by key, and so wait for a gap. */
    public boolean merges() {
        return this == UPSERT || this == HISTORY;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
