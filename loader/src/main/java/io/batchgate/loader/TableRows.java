package io.batchgate.loader;

import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

/** Adds and removes a table's rows, and makes sure that the database did just that. */
final class TableRows {
    private final Session session;
    private final Table table;

    TableRows(Session session, Table table) {
        this.session = session;
        this.table = table;
    }

    /** Returns how many rows there were. */
    long copy(List<TableColumn> columns, Load load, long loadId, RowSource rows)
            throws SQLException, WarehouseException, IOException {
        Session.Copied copied = session.copy(new Copy(table, columns, load.businessDate(), loadId), rows);
        if (copied.stored() != copied.read()) {
            throw dropped(load.table(), copied.stored(), copied.read());
        }
        return copied.stored();
    }

    static WarehouseException dropped(TableName table, long taken, long given) {
        return new WarehouseException(
                "The table %s took %d of %d rows, so nothing was loaded. Look for a trigger that drops rows."
                        .formatted(table, taken, given),
                false);
    }

    void deleteAll() throws SQLException, WarehouseException {
        Sql.execute(session.connection(), "delete from " + table.sqlName());
        requireNone("");
    }

    /** Takes {@code expected} as the count that shows all to be gone without a second look. */
    void deleteLoads(List<Long> loadIds, OptionalLong expected) throws SQLException, WarehouseException {
        if (loadIds.isEmpty()) {
            return;
        }
        String condition =
                loadIds.stream().map(String::valueOf).collect(Collectors.joining(", ", " where etl_load_id in (", ")"));
        long deleted = Sql.execute(session.connection(), "delete from " + table.sqlName() + condition);
        // People may have removed rows, which does no harm. A rule that keeps them would double them.
        if (!expected.equals(OptionalLong.of(deleted))) {
            requireNone(condition);
        }
    }

    boolean any() throws SQLException {
        return any("");
    }

    Set<String> columnNames() throws SQLException {
        return session.describe(table).stream().map(TableColumn::name).collect(Collectors.toSet());
    }

    private boolean any(String condition) throws SQLException {
        return !Sql.list(session.connection(), "select 1 from " + table.sqlName() + condition + " limit 1", row -> true)
                .isEmpty();
    }

    private void requireNone(String condition) throws SQLException, WarehouseException {
        if (any(condition)) {
            throw new WarehouseException(
                    "The table " + table.qualifiedName() + " kept the rows of an earlier load, so nothing was"
                            + " changed. Look for a rule or trigger that stops DELETE.",
                    false);
        }
    }
}
