package io.batchgate.loader;

import java.time.LocalDate;
import java.util.Map;

/**
 * One version of a file, on its way into one table.
 *
 * @param attemptId stays the same when the load is tried again, and is how it finds that it has committed before
 * @param constants text columns that every row gets, by their names in lower case
 */
public record Load(
        String attemptId,
        String feed,
        String path,
        int version,
        String sha256,
        LocalDate businessDate,
        TableName table,
        Map<String, String> constants) {}
