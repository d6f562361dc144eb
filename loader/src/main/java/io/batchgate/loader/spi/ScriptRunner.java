package io.batchgate.loader.spi;

import io.batchgate.message.Message;
import java.time.Duration;
import java.time.LocalDate;

/** The runner of jobs' SQL scripts. */
public interface ScriptRunner {
    /**
     * Runs a script's statements in one transaction, with {@code :date} bound as a date. A failure is transient only if
     * nothing has committed.
     *
     * @return a line for each statement, with the rows that it changed
     */
    Message execute(String script, LocalDate date, Duration timeout) throws WarehouseException;
}
