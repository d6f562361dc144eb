package io.batchgate.loader.sql;

import io.batchgate.loader.spi.CheckFinding;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/**
 * A connection that only looks: at tables, without their locks, and at what the user may do. Each method with {@code grants}
 * in its name gives the statements for the rights that the user lacks.
 */
public abstract class CheckConnection extends CatalogConnection {
    public enum Right {
        SELECT,
        INSERT,
        UPDATE,
        DELETE
    }

    protected CheckConnection(Connection jdbc, SqlDialect dialect, TableCatalog catalog) {
        super(jdbc, dialect, catalog);
    }

    /** What keeps every load out of this database. */
    protected abstract List<CheckFinding> faults() throws SQLException;

    /** For a table that may be missing, and is then to be created. */
    protected List<String> grantsToUse(TableLocation table, Set<Right> rights) throws SQLException {
        return List.of();
    }

    protected List<String> grantsToAlter(TableLocation table) throws SQLException {
        return List.of();
    }

    /** For the source of load ids, which is beside the log. */
    protected List<String> grantsForIds(TableLocation log) throws SQLException {
        return List.of();
    }

    protected List<String> grantsForTemporaryTables() throws SQLException {
        return List.of();
    }
}
