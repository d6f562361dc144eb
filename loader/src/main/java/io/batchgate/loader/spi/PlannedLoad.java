package io.batchgate.loader.spi;

import io.batchgate.validator.layout.Column;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a feed's loads will ask of a table, as far as its settings tell.
 *
 * @param columns under the table's names; empty if each file's header names them
 * @param constants those of each sender
 * @param history null unless the table keeps periods
 * @param createdByOthers whether another feed creates the table if it is missing
 */
public record PlannedLoad(
        TableName table,
        Kind kind,
        List<Column> columns,
        List<Map<String, String>> constants,
        @Nullable HistoryColumns history,
        boolean createdByOthers) {
    /** The way in which the table is written, as {@link TableChange} names it. */
    public enum Kind {
        APPEND,
        INSERT,
        MERGE,
        UPDATE,
        DELETE;

        public boolean addsRows() {
            return this != UPDATE && this != DELETE;
        }
    }
}
