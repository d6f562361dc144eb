package io.batchgate.loader;

import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Creates a table, compares it with its feed, and makes it follow. */
final class TableDefinition {
    /** The mark is the table's comment, so it goes with the table when that is dropped, dumped or restored. */
    static final String MARK = "Created by Batchgate, which adds and widens columns as its feed does.";

    private final Session session;
    private final Table table;

    TableDefinition(Session session, Table table) {
        this.session = session;
        this.table = table;
    }

    /** Creates the table in the transaction of its first rows, so that nobody sees it empty, if the database can. */
    void create(TableShape shape, List<String> keys) throws SQLException {
        if (session.commitsOnDefinition()) {
            throw new Outgrown(new TableShape(shape.types(), keys, shape.added()), true);
        }
        if (!table.schemaExists()) {
            throw new Outgrown(shape);
        }
        session.create(table, shape.definition(session), keys);
    }

    /**
     * Picks the table's column for each that the load needs, in order.
     *
     * @throws Outgrown if the table can follow
     * @throws WarehouseException if it cannot, with the statements that mend it
     */
    List<TableColumn> fit(TableShape shape) throws SQLException, WarehouseException {
        TableShape.Fit fit = shape.fit(session, table);
        if (fit.faults().isEmpty()) {
            return fit.columns();
        }
        requireMendable(fit.faults());
        throw new Outgrown(shape);
    }

    /** Adds and widens columns. Nothing else may be loading the table, and nothing may be written yet. */
    void follow(TableShape shape) throws SQLException, WarehouseException {
        List<TableShape.Fault> faults = shape.fit(session, table).faults();
        requireMendable(faults);
        for (TableShape.Fault fault : faults) {
            session.define(fault.mend());
        }
    }

    private void requireMendable(List<TableShape.Fault> faults) throws SQLException, WarehouseException {
        Set<TableShape.Mender> menders =
                faults.stream().map(TableShape.Fault::mender).collect(Collectors.toSet());
        if (menders.contains(TableShape.Mender.PERSON)
                || (menders.contains(TableShape.Mender.CREATOR)
                        && !session.comment(table).contains(MARK))) {
            throw new WarehouseException(
                    "The table %s does not fit the feed: %s. Mend it with: %s"
                            .formatted(
                                    table.qualifiedName(),
                                    faults.stream().map(TableShape.Fault::words).collect(Collectors.joining("; ")),
                                    faults.stream().map(TableShape.Fault::mend).collect(Collectors.joining(" "))),
                    false);
        }
    }
}
