package io.batchgate.loader.sql;

import io.batchgate.loader.spi.Load;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;

/** A file's rows in a temporary table, and the set-based statements that take them into a table by key. */
record StagedRows(
        LoadConnection connection, TableLocation table, TableLocation staging, List<String> keys, long count) {

    static StagedRows stage(LoadConnection connection, TableLocation table, Load load, long loadId, RowSource rows)
            throws SQLException, WarehouseException, IOException {
        RequiredColumns required = RequiredColumns.of(rows);
        if (required.keys().isEmpty()) {
            throw new WarehouseException(Message.of("loader.feed-has-no-key", load.feed()));
        }
        TableLocation staging = connection.catalog().staging(required.definition(connection), required.keys());
        long count =
                new TableRows(connection, staging).insert(connection.catalog().columns(staging), load, loadId, rows);
        connection.catalog().analyze(staging, required.keys());
        // Of two rows with one key, the database would pick either.
        long repeated = Sql.number(
                connection.jdbc,
                "select count(*) from (select 1 as one from %s group by %s having count(*) > 1) repeated"
                        .formatted(staging.sqlName(), Sql.identifiers(required.keys())));
        if (repeated > 0) {
            throw new WarehouseException(Message.of("loader.keys-repeated", repeated));
        }
        return new StagedRows(connection, table, staging, required.keys(), count);
    }

    /** Updates where it could delete and insert, so that the table's other columns keep their values. */
    void merge(Collection<String> columns) throws SQLException, WarehouseException {
        connection.requireUnchanged(table, staging, columns);
        long updated = assign(values(columns));
        String names = Sql.identifiers(columns);
        long inserted = connection.execute(
                "insert into %s (%s) select %s %s".formatted(table.sqlName(), names, names, unmatched()));
        requireAll(updated + inserted, count);
    }

    /** Returns how many keys the table lacks. */
    long update(Collection<String> columns) throws SQLException, WarehouseException {
        connection.requireUnchanged(table, staging, columns);
        long missing = missingKeys();
        List<String> values = values(columns);
        if (!values.isEmpty()) {
            requireAll(assign(values), count - missing);
        }
        return missing;
    }

    /** Returns how many keys the table lacks. */
    long delete() throws SQLException, WarehouseException {
        long missing = missingKeys();
        requireAll(connection.execute(connection.dialect().delete(table, staging, sameKey())), count - missing);
        return missing;
    }

    private long assign(List<String> columns) throws SQLException {
        return connection.execute(connection.dialect().update(table, staging, columns, sameKey()));
    }

    private List<String> values(Collection<String> columns) {
        return columns.stream().filter(name -> !keys.contains(name)).toList();
    }

    private long missingKeys() throws SQLException {
        return Sql.number(connection.jdbc, "select count(*) " + unmatched());
    }

    private String unmatched() throws SQLException {
        return "from %s s where not exists (select 1 from %s t where %s)"
                .formatted(staging.sqlName(), table.sqlName(), sameKey());
    }

    private String sameKey() throws SQLException {
        return connection.dialect().sameKey(connection.jdbc, table, keys);
    }

    /** More is fine, since a table may have several rows for a key. */
    private void requireAll(long changed, long expected) throws WarehouseException {
        if (changed < expected) {
            throw TableRows.dropped(table.qualifiedName(), changed, expected);
        }
    }
}
