package io.batchgate.loader.sql;

import io.batchgate.loader.spi.RowFilter;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The conditions that pick rows of one table, which may lack any column that they ask for. */
record RowConditions(SqlDialect dialect, Map<String, TableColumn> columns) {
    /** SQL with the values of its parameters. */
    record Condition(String sql, List<String> values) {
        static final Condition NONE = new Condition("1 = 0", List.of());

        Condition and(String term) {
            return new Condition(sql + " and " + term, values);
        }
    }

    Condition of(RowFilter filter) {
        List<String> terms = new ArrayList<>(List.of("1 = 1"));
        List<String> values = new ArrayList<>();
        for (Map.Entry<String, String> constant : filter.constants().entrySet()) {
            if (!has(constant.getKey(), column -> column.storage() == TableColumn.Storage.TEXT)) {
                return Condition.NONE;
            }
            for (String term : dialect.sameText(Sql.identifier(constant.getKey()))) {
                terms.add(term);
                values.add(constant.getValue());
            }
        }
        if (filter.date() != null) {
            terms.add(hasDates() ? "etl_date = " + ScriptStatement.constant(filter.date()) : Condition.NONE.sql());
        }
        if (filter.loadIds() != null) {
            terms.add(hasLoadIds() ? Sql.in("etl_load_id", filter.loadIds()) : Condition.NONE.sql());
        }
        return new Condition(String.join(" and ", terms), values);
    }

    /** The rows of {@code t} that no file of a later date has written. */
    String upTo(LocalDate date) {
        return hasDates() && hasLoadIds()
                ? "(t.etl_load_id is null or t.etl_date is null or t.etl_date <= " + ScriptStatement.constant(date)
                        + ")"
                : "1 = 1";
    }

    /** The load id of a row of {@code t}. */
    String loadId() {
        return hasLoadIds() ? "t.etl_load_id" : "nullif(1, 1)";
    }

    boolean hasLoadIds() {
        return has("etl_load_id", TableColumn::isNumber);
    }

    private boolean hasDates() {
        return hasDates("etl_date");
    }

    boolean hasDates(String name) {
        return has(name, column -> column.holds(RequiredColumns.ETL_DATE));
    }

    private boolean has(String name, Predicate<TableColumn> fits) {
        return columns.containsKey(name) && fits.test(columns.get(name));
    }
}
