package io.batchgate.loader.sql;

import java.time.LocalDate;
import java.util.List;

/**
 * Where rows go, and what is added to each.
 *
 * @param columns the table's columns for those of the rows, in their order, then {@code etl_date} and
 *     {@code etl_load_id}
 */
public record BulkTarget(TableLocation table, List<TableColumn> columns, LocalDate businessDate, long loadId) {
    /** The column list, as COPY, INSERT and LOAD DATA spell it. */
    public String sqlColumns() {
        return " (" + Sql.identifiers(columns.stream().map(TableColumn::name).toList()) + ")";
    }
}
