package io.batchgate.cli.demo;

/** How a made-up file differs from the usual one of its feed and date. */
enum Twist {
    NONE,
    /** A few amounts have a digit more than their column takes. */
    HALF_CENTS,
    /** A few rows have a code that the feed does not list. */
    NEW_CODE,
    /** It has some rows that the usual one left out. */
    MORE_ROWS,
    /** Only of a feed with no columns: it is large enough to keep a thin line busy. */
    HUGE
}
