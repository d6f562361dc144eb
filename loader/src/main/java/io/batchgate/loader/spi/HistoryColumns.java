package io.batchgate.loader.spi;

import java.time.LocalDate;
import java.util.List;

/**
 * How a table keeps periods. A row's values stood from its {@code from} day up to, but not on, its {@code to} day.
 *
 * @param open the {@code to} day of a period that has not ended
 * @param ignored the columns in which a change alone begins no period
 */
public record HistoryColumns(String from, String to, LocalDate open, List<String> ignored) {}
