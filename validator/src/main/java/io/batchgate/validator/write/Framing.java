package io.batchgate.validator.write;

import io.batchgate.validator.layout.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns spelled values into a record that a reader splits back into the same fields. */
interface Framing {
    String BYTE_ORDER_MARK = "\uFEFF";

    String heading(Column column) throws UnwritableFieldException;

    /** Quotes or pads a value. */
    String field(Column column, @Nullable String value) throws UnwritableFieldException;

    /** Joins a field for each column, and ends the record. */
    String join(List<String> fields) throws UnwritableFieldException;
}
