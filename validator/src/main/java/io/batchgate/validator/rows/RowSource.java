package io.batchgate.validator.rows;

import io.batchgate.validator.layout.Column;
import java.io.IOException;
import java.util.List;

/** Typed rows, which can be read more than once. */
public interface RowSource {
    List<Column> columns();

    /** Hands every row to the sink, and returns how many there were. */
    <T> long read(RowSink<T> sink) throws IOException;
}
