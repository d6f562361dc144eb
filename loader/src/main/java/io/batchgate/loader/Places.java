package io.batchgate.loader;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Where a table and the log are in a database. */
record Places(Table table, Table log) {
    /** The lock under which anything that several tables share is created. */
    private static final String DEFINITIONS = "definitions";

    static Places find(Session session, TableName name) throws SQLException, WarehouseException {
        List<Table> tables = session.locate(List.of(name, LoadLog.NAME));
        return new Places(tables.get(0), tables.get(1));
    }

    /** Creates a missing log in a short transaction of its own, since loads of other tables need it too. */
    static Places withLog(Session session, TableName name) throws SQLException, WarehouseException {
        Places places = find(session, name);
        if (!places.log.exists()) {
            createOnce(session, places.log, Table::exists, new LoadLog(session, places.log)::create);
            // That has given up the session's locks, so the table may have moved.
            return find(session, name);
        }
        return places;
    }

    /** Creates the table's schema if it is missing, in a transaction of its own. */
    Places withSchema(Session session) throws SQLException, WarehouseException {
        if (table.schemaExists()) {
            return this;
        }
        createOnce(session, table, Table::schemaExists, () -> session.define("create schema " + table.sqlSchema()));
        return new Places(now(session, table), log);
    }

    /** Creates the record of applied files if it is missing, in a transaction of its own. */
    AppliedFiles appliedFiles(Session session) throws SQLException, WarehouseException {
        Table place = appliedFilesPlace(session);
        AppliedFiles files = new AppliedFiles(session, place, table);
        if (!place.exists()) {
            createOnce(session, place, Table::exists, files::create);
        }
        return files;
    }

    /** A database that is only appended to has no such record. */
    Optional<AppliedFiles> appliedFilesIfAny(Session session) throws SQLException, WarehouseException {
        return Optional.of(appliedFilesPlace(session))
                .filter(Table::exists)
                .map(place -> new AppliedFiles(session, place, table));
    }

    /** The lock that appends share, and that whatever else changes the table holds alone. */
    String rowsLock() {
        return "rows " + table.qualifiedName();
    }

    static Table now(Session session, Table table) throws SQLException, WarehouseException {
        return session.locate(List.of(table.qualifiedName())).get(0);
    }

    private Table appliedFilesPlace(Session session) throws SQLException, WarehouseException {
        return session.locate(List.of(new TableName(log.schema(), AppliedFiles.NAME)))
                .get(0);
    }

    private static void createOnce(Session session, Table place, Predicate<Table> present, Creation creation)
            throws SQLException, WarehouseException {
        session.lock(DEFINITIONS);
        if (!present.test(now(session, place))) {
            creation.run();
        }
        session.commit();
        session.begin();
    }

    @FunctionalInterface
    private interface Creation {
        void run() throws SQLException;
    }
}
