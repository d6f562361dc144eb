package io.batchgate.loader.sql;

import io.batchgate.loader.spi.Load;
import io.batchgate.loader.spi.LoggedLoad;
import io.batchgate.loader.spi.RowFilter;
import io.batchgate.loader.spi.TableOptions;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** The steps that append a file exactly once, on any database. */
record AppendTransaction(LoadTables unlocked, TableOptions options) {
    Optional<LoggedLoad> append(Load load, RowSource rows, DisplayNames names, BooleanSupplier stillWanted, Clock clock)
            throws SQLException, WarehouseException, IOException {
        LoadTables tables = unlocked.lockPath(load.path());
        LoadConnection connection = tables.connection();
        TableLocation table = tables.table();
        if (!stillWanted.getAsBoolean()) {
            return Optional.empty();
        }
        List<LoggedLoad> earlier = tables.log().entries(table, load.path());
        for (LoggedLoad entry : earlier) {
            if (entry.here()
                    && entry.attemptId().equals(load.attemptId())
                    && entry.sha256().equals(load.sha256())) {
                connection.catalog().publish(table);
                return Optional.of(entry);
            }
        }
        RequiredColumns required = RequiredColumns.of(load, rows, options.audit());
        names.addLoad(rows.columns(), required);
        TableDefinition definition = new TableDefinition(connection, table, names, options);
        TableRows tableRows = new TableRows(connection, table);
        if (!table.exists()) {
            definition.create(required, List.of());
            tables.clearAppliedFiles();
        }
        Map<String, TableColumn> columns = definition.match(required);
        if (table.exists() && options.audit().loadId() == null) {
            RowFilter ofDate = new RowFilter(load.constants(), load.businessDate(), null);
            if (!earlier.isEmpty()
                    || new RowCensus(definition).count(definition.conditions().of(ofDate)) > 0) {
                return Optional.empty();
            }
        } else if (table.exists() && !earlier.isEmpty()) {
            Set<Long> ids = earlier.stream().map(LoggedLoad::loadId).collect(Collectors.toSet());
            tableRows.delete(
                    definition.conditions().of(RowFilter.loadedBy(ids, load.businessDate())),
                    earlier.get(earlier.size() - 1).rows());
        }
        long loadId = tables.log().nextId(load, definition, table.exists());
        long count = tableRows.insert(columns, LoadRows.of(load, loadId, rows, options.audit(), columns));
        tables.log().add(loadId, load, table, count, clock.instant());
        connection.commit();
        connection.catalog().publish(table);
        return Optional.of(new LoggedLoad(
                loadId, load.path(), load.sha256(), load.attemptId(), count, true, table.qualifiedName()));
    }
}
