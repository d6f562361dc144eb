package io.batchgate.validator;

import java.nio.file.Path;

/**
 * What reading a file may use.
 *
 * @param recordSize the most bytes in one record
 * @param scratch an existing folder for what does not fit in memory
 */
public record ReadLimits(int recordSize, Path scratch) {}
