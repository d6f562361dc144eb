package io.batchgate.loader.spi;

import io.batchgate.message.Message;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The runner of jobs' SQL scripts. */
public interface ScriptRunner {
    /** The first rows of a query, and whether it has more. Values are as a {@link QuerySink} gets them. */
    record FirstRows(List<String> columns, List<List<@Nullable Object>> rows, boolean hasMore) {}

    /**
     * Runs a script's statements in one transaction, with {@code :period_start} and {@code :date} bound as dates. A failure
     * is transient only if nothing has committed.
     *
     * @return a line for each statement, with the rows that it changed
     */
    Message execute(String script, LocalDate periodStart, LocalDate date, Duration timeout) throws WarehouseException;

    /** Runs a script for a period of one day. */
    default Message execute(String script, LocalDate date, Duration timeout) throws WarehouseException {
        return execute(script, date, date, timeout);
    }

    /** Runs one query, with the same dates bound, so that it can change nothing. */
    FirstRows firstRows(String query, LocalDate periodStart, LocalDate date, int limit, Duration timeout)
            throws WarehouseException;
}
