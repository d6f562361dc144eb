package io.batchgate.loader.sql;

import io.batchgate.loader.spi.Load;
import io.batchgate.loader.spi.TableChange;
import io.batchgate.loader.spi.TableLoader;
import io.batchgate.loader.spi.TableName;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;

/** The loader of any SQL database. It runs a transaction again after the schema change that the transaction needed. */
record SqlTableLoader(Connector connector, Clock clock) implements TableLoader {
    @Override
    public OptionalLong append(Load load, RowSource rows, BooleanSupplier stillWanted)
            throws WarehouseException, IOException {
        DisplayNames names = new DisplayNames();
        names.addLoad(rows.columns());
        return run(
                load.table(),
                names,
                (connection, tables, pending) -> new AppendTransaction(connection, tables.withSchema(connection))
                        .append(load, rows, names, stillWanted, clock));
    }

    @Override
    public void remove(TableName table, String path, BooleanSupplier stillWanted) throws WarehouseException {
        try (LoadConnection connection = connector.connectForLoad()) {
            new AppendTransaction(connection, LoadTables.withLog(connection, table)).remove(path, stillWanted);
        } catch (SQLException e) {
            throw connector.dialect().errors().of(e);
        }
    }

    @Override
    public <T> T change(TableName table, TableChange.Work<T> work) throws WarehouseException, IOException {
        DisplayNames names = new DisplayNames();
        return run(
                table,
                names,
                (connection, tables, pending) ->
                        new ChangeTransaction(connection, tables, pending, names, clock).run(work));
    }

    private <T> T run(TableName table, DisplayNames names, Transaction<T> transaction)
            throws WarehouseException, IOException {
        List<RequiredColumns> pending = new ArrayList<>();
        boolean missing = false;
        while (true) {
            try (LoadConnection connection = connector.connectForLoad()) {
                LoadTables tables = LoadTables.withLog(connection, table);
                if (!pending.isEmpty()) {
                    tables = changeSchema(connection, tables.withSchema(connection), pending, missing, names);
                }
                return transaction.run(connection, tables, pending);
            } catch (SchemaChangeException e) {
                if (pending.contains(e.required())) {
                    throw new WarehouseException(Message.of("loader.table-changed-concurrently", table), true);
                }
                pending.add(e.required());
                missing = e.isMissing();
            } catch (SQLException e) {
                throw connector.dialect().errors().ofLoad(e, names);
            }
        }
    }

    /** Starts with no lock, so that two appends which both need a schema change cannot wait for each other. */
    private static LoadTables changeSchema(
            LoadConnection connection,
            LoadTables tables,
            List<RequiredColumns> pending,
            boolean create,
            DisplayNames names)
            throws SQLException, WarehouseException {
        connection.lock(tables.rowsLock());
        TableLocation table = LoadTables.refresh(connection, tables.table());
        if (create && !table.exists()) {
            // Any entries are those of a table that was dropped. They go first, since the new table cannot be undone.
            Optional<AppliedFiles> stale = tables.appliedFilesIfAny(connection);
            if (stale.isPresent()) {
                stale.get().clear();
            }
            connection.commit();
            RequiredColumns last = pending.get(pending.size() - 1);
            new TableDefinition(connection, table, names).createNow(last, last.keys());
            table = LoadTables.refresh(connection, table);
        }
        if (table.exists()) {
            for (RequiredColumns required : pending) {
                new TableDefinition(connection, table, names).evolve(required);
            }
        }
        connection.commit();
        connection.begin();
        // That has given up the connection's locks, so another load may have given a new table its name.
        return new LoadTables(LoadTables.refresh(connection, table), tables.log());
    }

    @FunctionalInterface
    private interface Transaction<T> {
        T run(LoadConnection connection, LoadTables tables, List<RequiredColumns> pending)
                throws SQLException, WarehouseException, IOException;
    }
}
