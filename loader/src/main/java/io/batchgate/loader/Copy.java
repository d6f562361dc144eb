package io.batchgate.loader;

import java.time.LocalDate;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Where rows go, and what is added to each.
 *
 * @param columns the table's columns for those of the rows, in their order, then {@code etl_date} and
 *     {@code etl_load_id}
 */
record Copy(Table table, List<TableColumn> columns, LocalDate businessDate, long loadId) {
    /** The table and its column list, as COPY and INSERT spell them. */
    String sqlTarget() {
        return columns.stream()
                .map(column -> Sql.identifier(column.name()))
                .collect(Collectors.joining(", ", table.sqlName() + " (", ")"));
    }
}
