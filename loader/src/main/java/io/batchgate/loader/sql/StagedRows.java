package io.batchgate.loader.sql;

import io.batchgate.loader.spi.Load;
import io.batchgate.loader.spi.TableChange;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file's rows in a temporary table, and the set-based statements that take them into a table by key.
 *
 * @param keys the file's key columns and its constants
 */
record StagedRows(
        LoadConnection connection,
        TableLocation table,
        TableLocation staging,
        List<String> keys,
        long count,
        boolean hasDeletes) {
    /** What an update or delete has found: how many rows of each load, and how many keys that no row has. */
    record Matches(Map<Long, Long> rowsByLoad, long missingKeys) {}

    static StagedRows stage(LoadConnection connection, TableLocation table, Load load, long loadId, RowSource rows)
            throws SQLException, WarehouseException, IOException {
        RequiredColumns required = RequiredColumns.of(load, rows);
        if (required.keys().isEmpty()) {
            throw new WarehouseException(Message.of("loader.feed-has-no-key", load.feed()));
        }
        TableLocation staging = connection.catalog().staging(required.definition(connection), required.keys());
        long count =
                new TableRows(connection, staging).insert(connection.catalog().columns(staging), load, loadId, rows);
        List<String> keys = Stream.concat(required.keys().stream(), load.constants().keySet().stream())
                .toList();
        connection.catalog().analyze(staging, keys);
        StagedRows staged = new StagedRows(
                connection, table, staging, keys, count, required.types().containsKey(Load.DELETES));
        // Of two rows with one key, the database would pick either.
        long repeated = staged.keysHaving("count(*) > 1");
        if (repeated > 0) {
            throw new WarehouseException(Message.of("loader.keys-repeated", repeated));
        }
        return staged;
    }

    /** Whether these rows, which were staged under a positive id, have every key of other rows with the same columns. */
    boolean haveAllKeysOf(Load load, RowSource others) throws SQLException, WarehouseException, IOException {
        new TableRows(connection, staging).insert(connection.catalog().columns(staging), load, 0, others);
        return keysHaving("max(etl_load_id) = 0") == 0;
    }

    /** Updates where it could delete and insert, so that the table's other columns keep their values. */
    void merge(Collection<String> columns) throws SQLException, WarehouseException {
        connection.requireUnchanged(table, staging, columns);
        String sameKey = sameKey();
        long deletes = hasDeletes ? remove(sameKey + " and " + deletes()) : 0;
        long updated = connection.execute(connection.dialect().update(table, staging, values(columns), sameKey));
        requireAll(deletes + updated + insert(columns, unmatched(sameKey)), count);
    }

    /** Deletes and inserts, as a full file would. An update might break a unique index on its way. */
    void replace(Collection<String> columns) throws SQLException, WarehouseException {
        connection.requireUnchanged(table, staging, columns);
        requireAll(remove(sameKey()) + insert(columns, "from " + staging.sqlName() + " s"), count);
    }

    /** The condition that a row of {@code s} deletes its key. */
    String deletes() {
        return hasDeletes ? "s." + Sql.identifier(Load.DELETES) : "1 = 0";
    }

    /** Removes the table's rows that match, and then the staged deletes. Returns how many of those there were. */
    private long remove(String condition) throws SQLException, WarehouseException {
        connection.execute(connection.dialect().delete(table, staging, condition));
        if (Sql.hasRows(
                connection.jdbc,
                "select 1 from %s t join %s s on %s limit 1"
                        .formatted(table.sqlName(), staging.sqlName(), condition))) {
            throw new WarehouseException(Message.of("loader.rows-kept", table.qualifiedName()));
        }
        return connection.execute("delete from %s where %s".formatted(staging.sqlName(), Sql.identifier(Load.DELETES)));
    }

    private long insert(Collection<String> columns, String from) throws SQLException {
        String names = Sql.identifiers(columns);
        return connection.execute("insert into %s (%s) select %s %s".formatted(table.sqlName(), names, names, from));
    }

    /**
     * Sets these columns or, if there is no list, removes the rows.
     *
     * @param visible the rows of {@code t} that the file sees
     * @param reached those of them that it changes now
     */
    Matches amend(@Nullable Collection<String> columns, String loadId, String visible, String reached)
            throws SQLException, WarehouseException {
        String sees = sameKey() + " and " + visible;
        String changes = sees + " and " + reached;
        long missing = Sql.number(connection.jdbc, "select count(*) " + unmatched(sees));
        String query = "select %s, count(*) from %s t join %s s on %s group by 1"
                .formatted(loadId, table.sqlName(), staging.sqlName(), changes);
        Map<Long, Long> rowsByLoad = new HashMap<>();
        Sql.list(connection.jdbc, query, row -> rowsByLoad.merge(row.getLong(1), row.getLong(2), Long::sum));
        long matched = TableChange.total(rowsByLoad);
        if (columns == null) {
            requireAll(connection.execute(connection.dialect().delete(table, staging, changes)), matched);
        } else if (!values(columns).isEmpty()) {
            connection.requireUnchanged(table, staging, columns);
            requireAll(
                    connection.execute(connection.dialect().update(table, staging, values(columns), changes)), matched);
        }
        return new Matches(rowsByLoad, missing);
    }

    private Map<String, String> values(Collection<String> columns) {
        return columns.stream()
                .filter(name -> !keys.contains(name))
                .collect(Collectors.toMap(
                        name -> name, name -> "s." + Sql.identifier(name), (one, same) -> one, LinkedHashMap::new));
    }

    private long keysHaving(String condition) throws SQLException {
        String query = "select count(*) from (select 1 as one from %s group by %s having %s) found";
        return Sql.number(connection.jdbc, query.formatted(staging.sqlName(), Sql.identifiers(keys), condition));
    }

    String unmatched(String condition) {
        return "from %s s where not exists (select 1 from %s t where %s)"
                .formatted(staging.sqlName(), table.sqlName(), condition);
    }

    String sameKey() throws SQLException {
        return connection.dialect().sameKey(connection.jdbc, table, keys);
    }

    /** More is fine, since a table may have several rows for a key. */
    private void requireAll(long changed, long expected) throws WarehouseException {
        if (changed < expected) {
            throw TableRows.dropped(table.qualifiedName(), changed, expected);
        }
    }
}
