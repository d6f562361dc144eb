package io.batchgate.loader.sql;

import java.util.List;

/**
 * Where rows go, and what is added to each.
 *
 * @param columns the table's columns for those of the rows, in their order, then for the fixed values
 */
public record BulkTarget(TableLocation table, List<TableColumn> columns, List<FixedValue> fixed) {
    /** The column list, as COPY, INSERT and LOAD DATA spell it. */
    public String sqlColumns() {
        return " (" + Sql.identifiers(columns.stream().map(TableColumn::name).toList()) + ")";
    }
}
