package io.batchgate.loader.spi;

/**
 * A committed load, as {@code etl_load_log} has it.
 *
 * @param here whether it went into the table under its present name
 */
public record LoggedLoad(
        long loadId, String path, String sha256, String attemptId, long rows, boolean here, TableName table) {}
