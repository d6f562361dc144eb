package io.batchgate.loader;

import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.rows.RowSource;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The columns that a load needs its table to have.
 *
 * @param types in the order of the rows' columns
 * @param added those that the feed wants added to any table, whoever made it
 */
record TableShape(Map<String, ColumnType> types, List<String> keys, Set<String> added) {
    static final ColumnType ETL_DATE = new ColumnType(ColumnType.Kind.DATE, 0, 0);
    static final ColumnType ETL_LOAD_ID = new ColumnType(ColumnType.Kind.BIGINT, 0, 0);
    static final Set<String> STAMP = Set.of("etl_date", "etl_load_id");

    static TableShape of(RowSource rows) {
        Map<String, ColumnType> types = new LinkedHashMap<>();
        for (Column column : rows.columns()) {
            if (types.put(column.name(), column.type()) != null) {
                throw new IllegalArgumentException("Two columns are named " + column.name());
            }
        }
        types.put("etl_date", ETL_DATE);
        types.put("etl_load_id", ETL_LOAD_ID);
        return new TableShape(
                types,
                rows.columns().stream().filter(Column::key).map(Column::name).toList(),
                rows.addedColumns().stream().map(Column::name).collect(Collectors.toSet()));
    }

    TableShape only(Predicate<String> wanted) {
        Map<String, ColumnType> kept = new LinkedHashMap<>(types);
        kept.keySet().removeIf(wanted.negate());
        return new TableShape(kept, keys, added);
    }

    /** The columns as CREATE TABLE lists them, without the brackets. */
    String definition(Session session) {
        StringJoiner definition = new StringJoiner(", ");
        types.forEach((name, type) -> definition.add(Sql.identifier(name) + " " + session.typeName(type)));
        return definition.toString();
    }

    /** Compares each column that the load needs with the table's. */
    Fit fit(Session session, Table table) throws SQLException {
        Map<String, TableColumn> byName =
                session.describe(table).stream().collect(Collectors.toMap(TableColumn::name, Function.identity()));
        List<TableColumn> fitting = new ArrayList<>();
        List<Fault> faults = new ArrayList<>();
        for (Map.Entry<String, ColumnType> entry : types.entrySet()) {
            String name = entry.getKey();
            ColumnType type = entry.getValue();
            TableColumn column = byName.get(name);
            if (column == null) {
                faults.add(new Fault(
                        "it lacks the column " + name,
                        session.addColumnStatement(table, name, session.typeName(type)),
                        added.contains(name) ? Mender.GATEWAY : Mender.CREATOR));
            } else if (column.holds(type)) {
                fitting.add(column);
            } else {
                faults.add(new Fault(
                        "its column %s is %s, which does not keep every %s as it is"
                                .formatted(name, column.declared(), type),
                        session.retypeStatement(table, name, session.typeName(column.widenedFor(type))),
                        column.isNarrowerThan(type) ? Mender.CREATOR : Mender.PERSON));
            }
        }
        return new Fit(fitting, faults);
    }

    /** The table's columns for those of the load, in order, which are all there only if there is no fault. */
    record Fit(List<TableColumn> columns, List<Fault> faults) {}

    record Fault(String words, String mend, Mender mender) {}

    /** Who may mend a fault. */
    enum Mender {
        GATEWAY,
        /** The gateway if it created the table, and otherwise a person. */
        CREATOR,
        PERSON
    }
}
