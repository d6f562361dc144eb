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
 * @param addsColumns whether a heading that the feed lacks becomes a text column
 * @param allowsNewCodes whether a value outside a column's {@code values} is good
 * @param loadsTotalRow whether a last record that totals the others is data
 */
public record Layout(
        Format format,
        List<Column> columns,
        boolean allowEmpty,
        BadRowLimit maxBadRows,
        boolean addsColumns,
        boolean allowsNewCodes,
        boolean loadsTotalRow) {
    /** More than any warehouse takes. It bounds what a header can make a reader allocate. */
    public static final int MOST_COLUMNS = 4096;

    public Layout {
        columns = List.copyOf(columns);
        if (columns.isEmpty() && (!format.header() || format.fixed() != null)) {
            throw new LayoutException(
                    "columns",
                    format.fixed() == null
                            ? "list the columns, or set header: true to take them from the file"
                            : "a fixed-width feed lists its columns, each with a width");
        }
        if (columns.size() > MOST_COLUMNS) {
            throw new LayoutException("columns", "a feed takes at most " + MOST_COLUMNS + " columns");
        }
        if (addsColumns && (!format.header() || format.fixed() != null)) {
            throw new LayoutException("new-columns", "only a delimited file with a header can name a new column");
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
            if ((column.width() == null) != (format.fixed() == null)) {
                throw new LayoutException(
                        "columns",
                        "the column " + Wording.quoted(column.name())
                                + (column.width() == null
                                        ? " needs a width, since the format is fixed"
                                        : " has a width, so the format needs fixed: bytes or fixed: characters"));
            }
        }
    }

    /** A layout that tolerates nothing. */
    public static Layout of(Format format, List<Column> columns) {
        return new Layout(format, columns, false, BadRowLimit.NONE, false, false, false);
    }
}
