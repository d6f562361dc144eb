package io.batchgate.loader;

import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;

/** A file's rows in a temporary table, and the set-based statements that take them into a table by key. */
final class StagedRows {
    private final Session session;
    private final Table table;
    private final Table staging;
    private final List<String> keys;
    private final long count;

    private StagedRows(Session session, Table table, Table staging, List<String> keys, long count) {
        this.session = session;
        this.table = table;
        this.staging = staging;
        this.keys = keys;
        this.count = count;
    }

    static StagedRows stage(Session session, Table table, Load load, long loadId, RowSource rows)
            throws SQLException, WarehouseException, IOException {
        TableShape shape = TableShape.of(rows);
        if (shape.keys().isEmpty()) {
            throw new WarehouseException(
                    "The feed " + load.feed() + " has no key, which its mode needs. Give its key columns key: true.",
                    false);
        }
        Table staging = session.staging(shape.definition(session), shape.keys());
        long count = new TableRows(session, staging)
                .copy(new TableDefinition(session, staging).fit(shape), load, loadId, rows);
        session.analyze(staging, shape.keys());
        // Of two rows with one key, the database would pick either.
        long repeated = Sql.number(
                session.connection(),
                "select count(*) from (select 1 as one from %s group by %s having count(*) > 1) repeated"
                        .formatted(staging.sqlName(), Sql.identifiers(shape.keys())));
        if (repeated > 0) {
            throw new WarehouseException(
                    "The file repeats " + repeated + " of its keys, so nothing was loaded. Mend the file.", false);
        }
        return new StagedRows(session, table, staging, shape.keys(), count);
    }

    long count() {
        return count;
    }

    /** Updates where it could delete and insert, so that the table's other columns keep their values. */
    void merge(Collection<String> columns) throws SQLException, WarehouseException {
        long updated = assign(values(columns));
        String names = Sql.identifiers(columns);
        long inserted = Sql.execute(
                session.connection(),
                "insert into %s (%s) select %s %s".formatted(table.sqlName(), names, names, unmatched()));
        requireAll(updated + inserted, count);
    }

    /** Returns how many keys the table lacks. */
    long update(Collection<String> columns) throws SQLException, WarehouseException {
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
        requireAll(
                Sql.execute(session.connection(), session.deleteStatement(table, staging, sameKey())), count - missing);
        return missing;
    }

    private long assign(List<String> columns) throws SQLException {
        return Sql.execute(session.connection(), session.updateStatement(table, staging, columns, sameKey()));
    }

    private List<String> values(Collection<String> columns) {
        return columns.stream().filter(name -> !keys.contains(name)).toList();
    }

    private long missingKeys() throws SQLException {
        return Sql.number(session.connection(), "select count(*) " + unmatched());
    }

    private String unmatched() throws SQLException {
        return "from %s s where not exists (select 1 from %s t where %s)"
                .formatted(staging.sqlName(), table.sqlName(), sameKey());
    }

    private String sameKey() throws SQLException {
        return session.sameKey(table, keys);
    }

    /** More is fine, since a table may have several rows for a key. */
    private void requireAll(long changed, long expected) throws WarehouseException {
        if (changed < expected) {
            throw TableRows.dropped(table.qualifiedName(), changed, expected);
        }
    }
}
