package io.batchgate.loader.sql;

import io.batchgate.loader.spi.TableName;
import io.batchgate.loader.spi.WarehouseException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The locations of a load's table and of the log. */
record LoadTables(TableLocation table, TableLocation log) {
    /** The lock under which anything that several tables share is created. */
    private static final String DEFINITIONS = "definitions";

    static LoadTables find(LoadConnection connection, TableName name) throws SQLException, WarehouseException {
        List<TableLocation> tables = connection.catalog().locate(List.of(name, LoadLog.NAME));
        return new LoadTables(tables.get(0), tables.get(1));
    }

    /** Creates a missing log in a short transaction of its own, since loads of other tables need it too. */
    static LoadTables withLog(LoadConnection connection, TableName name) throws SQLException, WarehouseException {
        LoadTables tables = find(connection, name);
        if (!tables.log.exists()) {
            createOnce(connection, tables.log, TableLocation::exists, new LoadLog(connection, tables.log)::create);
            // That has given up the connection's locks, so the table may have moved.
            return find(connection, name);
        }
        return tables;
    }

    /** Creates the table's schema if it is missing, in a transaction of its own. */
    LoadTables withSchema(LoadConnection connection) throws SQLException, WarehouseException {
        if (table.schemaExists()) {
            return this;
        }
        createOnce(
                connection,
                table,
                TableLocation::schemaExists,
                () -> connection.execute("create schema " + table.sqlSchema()));
        return new LoadTables(refresh(connection, table), log);
    }

    /** Creates the record of applied files if it is missing, in a transaction of its own. */
    AppliedFiles appliedFiles(LoadConnection connection) throws SQLException, WarehouseException {
        TableLocation location = appliedFilesLocation(connection);
        AppliedFiles files = new AppliedFiles(connection, location, table);
        if (!location.exists()) {
            createOnce(connection, location, TableLocation::exists, files::create);
        }
        return files;
    }

    /** A database that is only appended to has no such record. */
    Optional<AppliedFiles> appliedFilesIfAny(LoadConnection connection) throws SQLException, WarehouseException {
        return Optional.of(appliedFilesLocation(connection))
                .filter(TableLocation::exists)
                .map(location -> new AppliedFiles(connection, location, table));
    }

    /** The lock that appends share, and that whatever else changes the table holds alone. */
    String rowsLock() {
        return "rows " + table.qualifiedName();
    }

    /** Locates a table again, since another load may have created it. */
    static TableLocation refresh(LoadConnection connection, TableLocation table)
            throws SQLException, WarehouseException {
        return connection.catalog().locate(List.of(table.qualifiedName())).get(0);
    }

    private TableLocation appliedFilesLocation(LoadConnection connection) throws SQLException, WarehouseException {
        return connection
                .catalog()
                .locate(List.of(new TableName(log.schema(), TableName.TABLE_FILES)))
                .get(0);
    }

    private static void createOnce(
            LoadConnection connection, TableLocation location, Predicate<TableLocation> present, Creation creation)
            throws SQLException, WarehouseException {
        connection.lock(DEFINITIONS);
        if (!present.test(refresh(connection, location))) {
            creation.run();
        }
        connection.commit();
        connection.begin();
    }

    @FunctionalInterface
    private interface Creation {
        void run() throws SQLException;
    }
}
