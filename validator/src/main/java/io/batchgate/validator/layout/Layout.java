package io.batchgate.validator.layout;

import io.batchgate.message.Message;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * All that decides how a feed's files are read.
 *
 * @param fields the columns and fillers of a record; empty when the header names them, and all are text
 * @param allowEmpty whether a full file may have no records
 * @param addsColumns whether a heading that the feed lacks becomes a text column
 * @param allowsNewCodes whether a value outside a column's {@code values} is good
 * @param loadsTotalRow whether a last record that totals the others, or is a trailer, is data
 * @param deletes what marks a row as the delete of its key. Such a row needs no other value.
 */
public record Layout(
        Format format,
        List<Column> fields,
        boolean allowEmpty,
        BadRowLimit maxBadRows,
        boolean addsColumns,
        boolean allowsNewCodes,
        boolean loadsTotalRow,
        ReadingRules rules,
        List<RowCondition> deletes) {
    /** More than any warehouse allows. It bounds what a header can make a reader allocate. */
    public static final int MAX_COLUMNS = 4096;

    public Layout {
        fields = List.copyOf(fields);
        if (!fields.isEmpty() && fields.stream().allMatch(Column::skip)) {
            throw new LayoutException("columns", Message.of("validator.layout.only-fillers"));
        }
        if (fields.isEmpty() && (!format.header() || format.fixed() != null)) {
            throw new LayoutException(
                    "columns",
                    format.fixed() == null
                            ? Message.of("validator.layout.columns-missing")
                            : Message.of("validator.layout.fixed-columns-missing"));
        }
        if (fields.size() > MAX_COLUMNS) {
            throw new LayoutException("columns", Message.of("validator.layout.too-many-columns", MAX_COLUMNS));
        }
        if (addsColumns && (!format.header() || format.fixed() != null)) {
            throw new LayoutException("new-columns", Message.of("validator.layout.new-columns-need-header"));
        }
        Map<String, Column> names = new HashMap<>();
        Set<String> labels = new HashSet<>();
        format.records().checkSums(fields);
        format = forBytes(format, fields.stream().filter(Column::isBytes).toList());
        for (Column column : fields) {
            Message name = Column.quoted(column.name(), column.headerPosition());
            Column namesake = names.put(column.name(), column);
            // A copybook calls all its fillers the same. Only a header that gives the order has to tell them apart.
            boolean isAnotherFiller = namesake != null
                    && namesake.skip()
                    && column.skip()
                    && (!format.header() || format.fixed() != null);
            if (namesake != null && !isAnotherFiller) {
                throw new LayoutException("columns", Message.of("validator.layout.repeated-name", name));
            }
            if (format.header() && !isAnotherFiller && !labels.add(Column.fold(column.label()))) {
                Message label = Column.quoted(column.label(), column.headerPosition());
                throw new LayoutException("columns", Message.of("validator.layout.repeated-heading", label));
            }
            if ((column.width() == null) != (format.fixed() == null)) {
                throw new LayoutException(
                        "columns",
                        column.width() == null
                                ? Message.of("validator.layout.width-missing", name)
                                : Message.of("validator.layout.width-unused", name));
            }
        }
    }

    private static Format forBytes(Format format, List<Column> byteColumns) {
        if (byteColumns.isEmpty()) {
            return format;
        }
        Format holding = format.with(format.records().holding(byteColumns));
        if (holding.fixed() != Format.Unit.BYTES) {
            throw new LayoutException(
                    "columns",
                    Message.of(
                            "validator.layout.storage-needs-bytes",
                            Column.quoted(byteColumns.get(0).name(), null)));
        }
        return holding;
    }

    /** A layout that tolerates nothing. */
    public static Layout of(Format format, List<Column> columns) {
        return new Layout(
                format, columns, false, BadRowLimit.NONE, false, false, false, ReadingRules.CURRENT, List.of());
    }

    /** The columns that rows have: all fields but the fillers. */
    public List<Column> columns() {
        return fields.stream().filter(column -> !column.skip()).toList();
    }

    public Layout withFields(List<Column> others) {
        return new Layout(
                format, others, allowEmpty, maxBadRows, addsColumns, allowsNewCodes, loadsTotalRow, rules, deletes);
    }

    public Layout with(Format other) {
        return new Layout(
                other, fields, allowEmpty, maxBadRows, addsColumns, allowsNewCodes, loadsTotalRow, rules, deletes);
    }
}
