package io.batchgate.validator;

import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.Format;
import io.batchgate.validator.layout.Layout;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The columns of one file, and where they are in it.
 *
 * @param columns in the order in which rows are handed on
 * @param fields in the order in which a record has them
 * @param firstLine the first line after the header
 */
record Schema(Format format, List<Column> columns, List<FieldReader> fields, long firstLine) {
    /** Takes, for each field of a record, the number of its column. */
    static Schema of(Format format, List<Column> columns, IntStream order, long firstLine) {
        List<FieldReader> fields = order.mapToObj(index -> new FieldReader(columns.get(index), index, format))
                .toList();
        return new Schema(format, columns, fields, firstLine);
    }

    /** The schema of a file that has the feed's columns in the feed's order. */
    static Schema inOrder(Layout layout, long firstLine) {
        return of(
                layout.format(),
                layout.columns(),
                IntStream.range(0, layout.columns().size()),
                firstLine);
    }

    boolean hasKey() {
        return columns.stream().anyMatch(Column::key);
    }

    /** Keeps one field more than there should be, to tell a trailing delimiter from a value too many. */
    RecordScanner newScanner() {
        return new RecordScanner(format, fields.size() + 1);
    }
}
