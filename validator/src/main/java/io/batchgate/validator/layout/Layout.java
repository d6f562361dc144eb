package io.batchgate.validator.layout;

import io.batchgate.validator.problem.Wording;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * All that decides how a feed's files are read.
 *
 * @param columns empty when the header names them, and all are text
 * @param allowEmpty whether a full file may have no records
 */
public record Layout(Format format, List<Column> columns, boolean allowEmpty) {
    /** More than any warehouse takes. It bounds what a header can make a reader allocate. */
    public static final int MOST_COLUMNS = 4096;

    public Layout {
        columns = List.copyOf(columns);
        if (columns.isEmpty() && !format.header()) {
            throw new LayoutException("columns", "list the columns, or set header: true to take them from the file");
        }
        if (columns.size() > MOST_COLUMNS) {
            throw new LayoutException("columns", "a feed takes at most " + MOST_COLUMNS + " columns");
        }
        Set<String> names = new HashSet<>();
        Set<String> labels = new HashSet<>();
        for (Column column : columns) {
            if (!names.add(column.name())) {
                throw new LayoutException("columns", "two columns are named " + Wording.quoted(column.name()));
            }
            if (format.header() && !labels.add(Column.fold(column.label()))) {
                throw new LayoutException("columns", "two columns have the heading " + Wording.quoted(column.label()));
            }
        }
    }
}
