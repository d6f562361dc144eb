package io.batchgate.cli.demo;

/** How a generated file differs from the usual one of its feed and date. */
enum FileVariant {
    NONE,
    /** A few amounts have a digit more than their column takes. */
    HALF_CENTS,
    /** A few rows have a code that the feed does not list. */
    NEW_CODE,
    /** It has some rows that the usual one left out. */
    MORE_ROWS,
    /** Only of a feed with no columns: it is large enough to keep a slow connection busy. */
    HUGE
}
