package io.batchgate.validator.rows;

import io.batchgate.validator.layout.Column;
import java.io.IOException;
import java.util.List;

/** Typed rows, which can be read more than once. */
public interface RowSource {
    List<Column> columns();

    /** Those of the columns that the file brought along, and that its feed wants added to a table. */
    default List<Column> addedColumns() {
        return List.of();
    }

    /** Hands every row to the sink, and returns how many there were. */
    <T> long read(RowSink<T> sink) throws IOException;
}
