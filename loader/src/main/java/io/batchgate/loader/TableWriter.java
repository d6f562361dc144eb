package io.batchgate.loader;

import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;

/** Runs the transactions that write to tables, and runs one again once its table has followed the feed. */
final class TableWriter {
    private final Backend backend;
    private final Clock clock;

    TableWriter(Backend backend, Clock clock) {
        this.backend = backend;
        this.clock = clock;
    }

    OptionalLong append(Load load, RowSource fileRows, BooleanSupplier stillWanted)
            throws WarehouseException, IOException {
        RowSource rows = ConstantRows.of(load, fileRows);
        return following(
                load.table(),
                (session, places, foreseen) -> new LoadTransaction(session, places.withSchema(session))
                        .append(load, rows, stillWanted, clock));
    }

    void remove(TableName table, String path, BooleanSupplier stillWanted) throws WarehouseException {
        try (Session session = backend.open()) {
            new LoadTransaction(session, Places.withLog(session, table)).remove(path, stillWanted);
        } catch (SQLException e) {
            throw backend.explain(e);
        }
    }

    <T> T change(TableName table, TableChange.Work<T> work) throws WarehouseException, IOException {
        return following(
                table,
                (session, places, foreseen) ->
                        new ChangeTransaction(backend, session, places, foreseen, clock).run(work));
    }

    private <T> T following(TableName table, Transaction<T> transaction) throws WarehouseException, IOException {
        List<TableShape> foreseen = new ArrayList<>();
        boolean missing = false;
        while (true) {
            try (Session session = backend.open()) {
                Places places = Places.withLog(session, table);
                if (!foreseen.isEmpty()) {
                    places = follow(session, places.withSchema(session), foreseen, missing);
                }
                return transaction.run(session, places, foreseen);
            } catch (Outgrown e) {
                if (foreseen.contains(e.shape())) {
                    throw new WarehouseException(
                            "The table " + table + " was changed while it followed its feed.", true);
                }
                foreseen.add(e.shape());
                missing = e.isMissing();
            } catch (SQLException e) {
                throw backend.explain(e);
            }
        }
    }

    /** Starts with no lock, so that two appends which both outgrew the table cannot wait for each other. */
    private static Places follow(Session session, Places places, List<TableShape> shapes, boolean create)
            throws SQLException, WarehouseException {
        session.lock(places.rowsLock());
        Table table = Places.now(session, places.table());
        if (create && !table.exists()) {
            // Any entries are those of a table that was dropped. They go first, since the new table cannot be undone.
            Optional<AppliedFiles> stale = places.appliedFilesIfAny(session);
            if (stale.isPresent()) {
                stale.get().clear();
            }
            session.commit();
            TableShape first = shapes.get(shapes.size() - 1);
            session.create(table, first.definition(session), first.keys());
            table = Places.now(session, table);
        }
        if (table.exists()) {
            for (TableShape shape : shapes) {
                new TableDefinition(session, table).follow(shape);
            }
        }
        session.commit();
        session.begin();
        // That has given up the session's locks, so another load may have given a new table its name.
        return new Places(Places.now(session, table), places.log());
    }

    @FunctionalInterface
    private interface Transaction<T> {
        T run(Session session, Places places, List<TableShape> foreseen)
                throws SQLException, WarehouseException, IOException;
    }
}
