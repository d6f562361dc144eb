package io.batchgate.loader;

import io.batchgate.validator.layout.Column;
import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** The steps that load a file exactly once, on any database. */
final class LoadTransaction {
    private final Session session;
    private final Load load;
    private final Clock clock;
    private final Table table;
    private final LoadLog log;

    private LoadTransaction(Session session, Load load, Clock clock, Table table, LoadLog log) {
        this.session = session;
        this.load = load;
        this.clock = clock;
        this.table = table;
        this.log = log;
    }

    /** Creates a missing log or schema in a short transaction of its own, since loads of other tables need them too. */
    static LoadTransaction prepare(Session session, Load load, Clock clock) throws SQLException, WarehouseException {
        Places places = Places.find(session, load);
        if (!places.log().exists() || !places.table().schemaExists()) {
            session.lock("definitions");
            places = Places.find(session, load);
            if (!places.log().exists()) {
                new LoadLog(session, places.log()).create();
            }
            if (!places.table().schemaExists()) {
                Sql.execute(
                        session.connection(), "create schema " + places.table().sqlSchema());
            }
            session.commit();
            session.begin();
        }
        return new LoadTransaction(session, load, clock, places.table(), new LoadLog(session, places.log()));
    }

    OptionalLong append(RowSource rows, BooleanSupplier stillWanted)
            throws SQLException, WarehouseException, IOException {
        addColumns(rows.addedColumns());
        session.lock("path " + table.qualifiedName() + " " + load.path());
        boolean tableExists = table.exists() || existsOnceLocked();
        if (!stillWanted.getAsBoolean()) {
            return OptionalLong.empty();
        }
        List<LoadLog.Entry> earlier = log.entries(table, load.path());
        for (LoadLog.Entry entry : earlier) {
            if (entry.attemptId().equals(load.attemptId()) && entry.sha256().equals(load.sha256())) {
                return OptionalLong.of(entry.rowCount());
            }
        }

        TableShape shape = TableShape.of(rows.columns());
        if (!tableExists) {
            Sql.execute(session.connection(), shape.createStatement(table, session::typeName));
        }
        List<TableColumn> columns = shape.fit(table, session.describe(table), session::typeName);
        if (tableExists && !earlier.isEmpty()) {
            deleteRowsOf(earlier);
        }
        long loadId = log.nextId();
        Session.Copied copied = session.copy(new Copy(table, columns, load.businessDate(), loadId), rows);
        if (copied.stored() != copied.read()) {
            throw new WarehouseException(
                    "The table %s took %d of %d rows, so nothing was loaded. Look for a trigger that drops rows."
                            .formatted(load.table(), copied.stored(), copied.read()),
                    false);
        }
        log.add(loadId, load, table, copied.stored(), clock.instant());
        session.commit();
        return OptionalLong.of(copied.stored());
    }

    /** Commits by itself, since changing a table keeps its readers out for as long as the transaction lasts. */
    private void addColumns(List<Column> wanted) throws SQLException, WarehouseException {
        if (wanted.isEmpty() || !existsOnceLocked()) {
            return;
        }
        Set<String> present =
                session.describe(table).stream().map(TableColumn::name).collect(Collectors.toSet());
        for (Column column : wanted) {
            if (!present.contains(column.name())) {
                Sql.execute(
                        session.connection(),
                        TableShape.addStatement(table, column.name(), session.typeName(column.type())));
            }
        }
        session.commit();
        session.begin();
    }

    /** A table is created along with its first rows, so that nobody sees it empty. Other first loads wait for that. */
    private boolean existsOnceLocked() throws SQLException, WarehouseException {
        session.lock("table " + table.qualifiedName());
        return session.locate(List.of(table.qualifiedName())).get(0).exists();
    }

    private void deleteRowsOf(List<LoadLog.Entry> earlier) throws SQLException, WarehouseException {
        String rows = earlier.stream()
                .map(entry -> Long.toString(entry.loadId()))
                .collect(Collectors.joining(", ", "from " + table.sqlName() + " where etl_load_id in (", ")"));
        long deleted = Sql.execute(session.connection(), "delete " + rows);
        // People may have removed rows, which does no harm. A rule that keeps them would double them.
        if (deleted != earlier.get(earlier.size() - 1).rowCount()
                && Sql.number(session.connection(), "select count(*) " + rows) > 0) {
            throw new WarehouseException(
                    "The table " + load.table() + " kept the rows of an earlier load of this file, so nothing was"
                            + " loaded. Look for a rule or trigger that stops DELETE.",
                    false);
        }
    }

    private record Places(Table table, Table log) {
        static Places find(Session session, Load load) throws SQLException, WarehouseException {
            List<Table> tables = session.locate(List.of(load.table(), LoadLog.NAME));
            return new Places(tables.get(0), tables.get(1));
        }
    }
}
