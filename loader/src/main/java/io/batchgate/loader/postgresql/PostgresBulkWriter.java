package io.batchgate.loader.postgresql;

import io.batchgate.loader.sql.BulkTarget;
import io.batchgate.loader.sql.BulkWriter;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.rows.RowBatch;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** The bulk path into PostgreSQL: one binary COPY. */
final class PostgresBulkWriter implements BulkWriter<ByteBuffer> {
    private final BinaryCopyEncoder encoder;
    private final CopyIn stream;

    PostgresBulkWriter(Connection connection, BulkTarget target, List<Column> columns) throws SQLException {
        encoder = new BinaryCopyEncoder(columns, target.columns(), target.fixed());
        String sql = "copy " + target.table().sqlName() + target.sqlColumns() + " from stdin (format binary)";
        stream = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(sql);
        write(BinaryCopyEncoder.header());
    }

    @Override
    public ByteBuffer encode(RowBatch batch) {
        return encoder.encode(batch);
    }

    @Override
    @SuppressWarnings("ByteBufferBackingArray") // The encoder's buffers each wrap a whole array.
    public void write(ByteBuffer encoded) throws SQLException {
        stream.writeToCopy(encoded.array(), 0, encoded.position());
    }

    @Override
    public long finish() throws SQLException {
        write(BinaryCopyEncoder.trailer());
        return stream.endCopy();
    }

    /** An unfinished COPY ends with its connection. */
    @Override
    public void close() {}
}
