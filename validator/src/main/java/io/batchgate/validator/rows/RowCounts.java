package io.batchgate.validator.rows;

/** How many records a file has. {@code read = good + bad}; blank lines and the header are not read. */
public record RowCounts(long read, long good, long bad, long blank) {}
