package io.batchgate.loader.sql;

import io.batchgate.loader.spi.Load;
import io.batchgate.loader.spi.TableName;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import io.batchgate.validator.rows.RowBatch;
import io.batchgate.validator.rows.RowSink;
import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/** A table's rows, which are added and removed with a check that the database did just that. */
record TableRows(LoadConnection connection, TableLocation table) {
    /** Returns how many rows there were. */
    long insert(List<TableColumn> columns, Load load, long loadId, RowSource rows)
            throws SQLException, WarehouseException, IOException {
        BulkTarget target = new BulkTarget(table, columns, load.businessDate(), loadId);
        try (BulkWriter<?> writer = connection.bulkWriter(target, rows.columns())) {
            long read = send(rows, writer);
            long stored = writer.finish();
            if (stored != read) {
                throw dropped(load.table(), stored, read);
            }
            return stored;
        }
    }

    static WarehouseException dropped(TableName table, long taken, long given) {
        return new WarehouseException(Message.of("loader.rows-dropped", table, taken, given));
    }

    void deleteAll() throws SQLException, WarehouseException {
        connection.execute("delete from " + table.sqlName());
        requireNone("");
    }

    /** Takes {@code expected} as the count that shows all to be gone without a second look. */
    void deleteLoads(List<Long> loadIds, OptionalLong expected) throws SQLException, WarehouseException {
        if (loadIds.isEmpty()) {
            return;
        }
        String condition =
                loadIds.stream().map(String::valueOf).collect(Collectors.joining(", ", " where etl_load_id in (", ")"));
        long deleted = connection.execute("delete from " + table.sqlName() + condition);
        // People may have removed rows, which does no harm. A rule that keeps them would double them.
        if (!expected.equals(OptionalLong.of(deleted))) {
            requireNone(condition);
        }
    }

    boolean any() throws SQLException {
        return any("");
    }

    private boolean any(String condition) throws SQLException {
        return Sql.hasRows(connection.jdbc, "select 1 from " + table.sqlName() + condition + " limit 1");
    }

    private void requireNone(String condition) throws SQLException, WarehouseException {
        if (any(condition)) {
            throw new WarehouseException(Message.of("loader.rows-kept", table.qualifiedName()));
        }
    }

    private static <T> long send(RowSource rows, BulkWriter<T> writer) throws SQLException, IOException {
        try {
            return rows.read(new RowSink<T>() {
                @Override
                public T prepare(RowBatch batch) {
                    return writer.encode(batch);
                }

                @Override
                public void accept(T encoded) throws WriteException {
                    try {
                        writer.write(encoded);
                    } catch (SQLException e) {
                        throw new WriteException(e);
                    }
                }
            });
        } catch (WriteException e) {
            throw e.failure;
        }
    }

    /** A database's error on its way through a row source, which passes on only an {@code IOException}. */
    private static final class WriteException extends IOException {
        private final SQLException failure;

        WriteException(SQLException failure) {
            this.failure = failure;
        }
    }
}
