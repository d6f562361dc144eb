package io.batchgate.loader.spi;

import java.time.LocalDate;

/**
 * One version of a file, on its way into one table.
 *
 * @param attemptId stays the same when the load is tried again, and is how it finds that it has committed before
 */
public record Load(
        String attemptId,
        String feed,
        String path,
        int version,
        String sha256,
        LocalDate businessDate,
        TableName table) {}
