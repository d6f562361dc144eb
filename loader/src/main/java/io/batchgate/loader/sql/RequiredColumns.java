package io.batchgate.loader.sql;

import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.rows.RowSource;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The columns that a load needs its table to have.
 *
 * @param types in the order of the rows' columns
 * @param added those that the feed wants added to any table, whoever made it
 */
public record RequiredColumns(Map<String, ColumnType> types, List<String> keys, Set<String> added) {
    public static final ColumnType ETL_DATE = new ColumnType(ColumnType.Kind.DATE, 0, 0);
    public static final ColumnType ETL_LOAD_ID = new ColumnType(ColumnType.Kind.BIGINT, 0, 0);
    static final Set<String> AUDIT_COLUMNS = Set.of("etl_date", "etl_load_id");

    static RequiredColumns of(RowSource rows) throws WarehouseException {
        Map<String, ColumnType> types = new LinkedHashMap<>();
        for (Column column : rows.columns()) {
            if (types.put(column.name(), column.type()) != null) {
                throw new WarehouseException(Message.of("loader.column-repeated", column.displayName()));
            }
        }
        types.put("etl_date", ETL_DATE);
        types.put("etl_load_id", ETL_LOAD_ID);
        return new RequiredColumns(
                types,
                rows.columns().stream().filter(Column::key).map(Column::name).toList(),
                rows.addedColumns().stream().map(Column::name).collect(Collectors.toSet()));
    }

    RequiredColumns only(Predicate<String> wanted) {
        Map<String, ColumnType> kept = new LinkedHashMap<>(types);
        kept.keySet().removeIf(wanted.negate());
        return new RequiredColumns(kept, keys, added);
    }

    /** The columns as CREATE TABLE lists them, without the brackets. */
    String definition(LoadConnection connection) throws SQLException {
        StringJoiner definition = new StringJoiner(", ");
        for (Map.Entry<String, ColumnType> column : types.entrySet()) {
            definition.add(Sql.identifier(column.getKey()) + " " + connection.typeName(column.getValue()));
        }
        return definition.toString();
    }
}
