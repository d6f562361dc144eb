package io.batchgate.weeks.story;

/** One of a week's tables. */
public enum TableId {
    /** All feeds load it. */
    MAIN,
    /** It takes the second load of a feed that has two. */
    EXTRA
}
