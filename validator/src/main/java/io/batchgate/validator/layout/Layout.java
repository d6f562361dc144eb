package io.batchgate.validator.layout;

import java.util.List;

/**
 * All that decides how a feed's files are read.
 *
 * @param columns empty when the header names them, and all are text
 * @param allowEmpty whether a full file may have no records
 */
public record Layout(Format format, List<Column> columns, boolean allowEmpty) {}
