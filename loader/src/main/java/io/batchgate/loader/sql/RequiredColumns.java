package io.batchgate.loader.sql;

import static java.util.Objects.requireNonNull;

import io.batchgate.loader.spi.HistoryColumns;
import io.batchgate.loader.spi.Load;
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
import org.jspecify.annotations.Nullable;

/**
 * The columns that a load needs its table to have.
 *
 * @param types in the order of the rows' columns
 * @param added those that the feed wants added to any table, whoever made it
 * @param comments by column, for those that have one
 * @param description the table's comment
 */
public record RequiredColumns(
        Map<String, ColumnType> types,
        List<String> keys,
        Set<String> added,
        Map<String, String> comments,
        @Nullable String description) {
    public static final ColumnType ETL_DATE = new ColumnType(ColumnType.Kind.DATE, 0, 0);
    public static final ColumnType ETL_LOAD_ID = new ColumnType(ColumnType.Kind.BIGINT, 0, 0);
    static final Set<String> AUDIT_COLUMNS = Set.of("etl_date", "etl_load_id");

    static RequiredColumns of(Load load, RowSource rows) throws WarehouseException {
        Map<String, ColumnType> types = new LinkedHashMap<>();
        Map<String, String> comments = new LinkedHashMap<>();
        for (Column column : rows.columns()) {
            if (column.comment() != null) {
                comments.put(column.name(), column.comment());
            }
            if (types.put(column.name(), column.type()) != null) {
                throw new WarehouseException(Message.of("loader.column-repeated", column.displayName()));
            }
        }
        types.put("etl_date", ETL_DATE);
        types.put("etl_load_id", ETL_LOAD_ID);
        return new RequiredColumns(
                types,
                rows.columns().stream().filter(Column::key).map(Column::name).toList(),
                rows.addedColumns().stream().map(Column::name).collect(Collectors.toSet()),
                comments,
                load.description());
    }

    RequiredColumns only(Predicate<String> wanted) {
        Map<String, ColumnType> kept = new LinkedHashMap<>(types);
        kept.keySet().removeIf(wanted.negate());
        return new RequiredColumns(kept, keys, added, comments, description);
    }

    /** Those that go into the table: all but the mark of a delete. */
    RequiredColumns stored() {
        return only(name -> !name.equals(Load.DELETES));
    }

    RequiredColumns withPeriod(HistoryColumns history) {
        Map<String, ColumnType> all = new LinkedHashMap<>(types);
        all.keySet().removeAll(AUDIT_COLUMNS);
        all.put(history.from(), ETL_DATE);
        all.put(history.to(), ETL_DATE);
        all.putAll(types);
        return new RequiredColumns(all, keys, added, comments, description);
    }

    RequiredColumns withKeys(List<String> others) {
        return new RequiredColumns(types, others, added, comments, description);
    }

    /** What follows a column's name where it is created. */
    String declaration(LoadConnection connection, String name) throws SQLException {
        return connection.dialect().declaration(connection.jdbc, requireNonNull(types.get(name)), comments.get(name));
    }

    /** The columns as CREATE TABLE lists them, without the brackets. */
    String definition(LoadConnection connection) throws SQLException {
        StringJoiner definition = new StringJoiner(", ");
        for (String name : types.keySet()) {
            definition.add(Sql.identifier(name) + " " + declaration(connection, name));
        }
        return definition.toString();
    }
}
