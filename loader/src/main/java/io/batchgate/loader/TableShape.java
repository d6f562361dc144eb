package io.batchgate.loader;

import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The columns that a load needs its table to have. */
final class TableShape {
    static final ColumnType ETL_DATE = new ColumnType(ColumnType.Kind.DATE, 0, 0);
    static final ColumnType ETL_LOAD_ID = new ColumnType(ColumnType.Kind.BIGINT, 0, 0);

    private final Map<String, ColumnType> types = new LinkedHashMap<>();

    private TableShape() {}

    static TableShape of(List<Column> columns) {
        TableShape shape = new TableShape();
        for (Column column : columns) {
            shape.add(column.name().toLowerCase(Locale.ROOT), column.type());
        }
        shape.add("etl_date", ETL_DATE);
        shape.add("etl_load_id", ETL_LOAD_ID);
        return shape;
    }

    String createStatement(Table table, Function<ColumnType, String> typeName) {
        StringJoiner statement = new StringJoiner(", ", "create table " + table.sqlName() + " (", ")");
        types.forEach((name, type) -> statement.add(Sql.identifier(name) + " " + typeName.apply(type)));
        return statement.toString();
    }

    /**
     * Picks the table's column for each that the load needs, in order.
     *
     * @throws WarehouseException if one is missing or would change a value, with the statements that mend the table
     */
    List<TableColumn> fit(Table table, List<TableColumn> existing, Function<ColumnType, String> typeName)
            throws WarehouseException {
        Map<String, TableColumn> byName =
                existing.stream().collect(Collectors.toMap(TableColumn::name, Function.identity()));
        List<TableColumn> fitting = new ArrayList<>();
        List<String> faults = new ArrayList<>();
        StringJoiner mends = new StringJoiner(" ");
        types.forEach((name, type) -> {
            TableColumn column = byName.get(name);
            if (column == null) {
                faults.add("it lacks the column " + name);
                mends.add(addStatement(table, name, typeName.apply(type)));
            } else if (column.holds(type)) {
                fitting.add(column);
            } else {
                faults.add("its column %s is %s, which does not keep every %s as it is"
                        .formatted(name, column.declared(), type));
                mends.add(retypeStatement(table, column, typeName.apply(column.widenedFor(type))));
            }
        });
        if (!faults.isEmpty()) {
            throw new WarehouseException(
                    "The table %s does not fit the feed: %s. Mend it with: %s"
                            .formatted(table.qualifiedName(), String.join("; ", faults), mends),
                    false);
        }
        return fitting;
    }

    static String addStatement(Table table, String column, String type) {
        return "ALTER TABLE %s ADD COLUMN %s %s;".formatted(table.sqlName(), Sql.identifier(column), type);
    }

    private static String retypeStatement(Table table, TableColumn column, String type) {
        String name = Sql.identifier(column.name());
        return "ALTER TABLE %s ALTER COLUMN %s TYPE %s USING CAST(%s AS %s);"
                .formatted(table.sqlName(), name, type, name, type);
    }

    private void add(String name, ColumnType type) {
        if (types.put(name, type) != null) {
            throw new IllegalArgumentException("Two columns are named " + name);
        }
    }
}
