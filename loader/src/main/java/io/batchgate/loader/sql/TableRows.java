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
import java.util.Map;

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

    /** Returns how many rows there were. A rule that keeps them would double them, so it fails the load. */
    long delete(RowConditions.Condition rows, long expected) throws SQLException, WarehouseException {
        Object[] values = rows.values().toArray();
        String from = " from " + table.sqlName() + " where " + rows.sql();
        long deleted = connection.execute("delete" + from, values);
        if (deleted != expected && Sql.hasRows(connection.jdbc, "select 1" + from + " limit 1", values)) {
            throw new WarehouseException(Message.of("loader.rows-kept", table.qualifiedName()));
        }
        return deleted;
    }

    /** Gives rows the date and id of a load, as if it had written them. */
    void attribute(RowConditions.Condition rows, Load load, long loadId) throws SQLException {
        String values = Sql.assignments(
                "",
                Map.of(
                        "etl_date",
                        ScriptStatement.constant(load.businessDate()),
                        "etl_load_id",
                        Long.toString(loadId)));
        connection.execute(
                "update %s set %s where %s and etl_load_id <> %s"
                        .formatted(table.sqlName(), values, rows.sql(), loadId),
                rows.values().toArray());
    }

    boolean any() throws SQLException {
        return Sql.hasRows(connection.jdbc, "select 1 from " + table.sqlName() + " limit 1");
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
