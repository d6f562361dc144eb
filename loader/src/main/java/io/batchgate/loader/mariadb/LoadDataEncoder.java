package io.batchgate.loader.mariadb;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.loader.sql.BulkTarget;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.rows.RowBatch;
import java.io.InputStream;
import java.util.List;

/** Writes rows in the default format of LOAD DATA. Several threads may encode at once. */
final class LoadDataEncoder {
    /** A sign, a zero, a point and 38 digits, which is more than any other value that is not text, and a tab. */
    private static final int MAX_FIELD_BYTES = 42;

    private final ColumnType[] types;

    /** The business date and the load's id, which end every row. */
    private final byte[] auditFields;

    LoadDataEncoder(List<Column> columns, BulkTarget target) {
        types = columns.stream().map(Column::type).toArray(ColumnType[]::new);
        auditFields = (target.businessDate() + "\t" + target.loadId() + "\n").getBytes(UTF_8);
    }

    InputStream encode(RowBatch batch) {
        LoadDataBuffer out = new LoadDataBuffer(maxBytes(batch));
        for (int row = 0; row < batch.size(); row++) {
            for (int column = 0; column < types.length; column++) {
                if (batch.isNull(column, row)) {
                    out.put('\\');
                    out.put('N');
                } else {
                    write(out, batch, column, row);
                }
                out.put('\t');
            }
            out.put(auditFields);
        }
        return out.stream();
    }

    private void write(LoadDataBuffer out, RowBatch batch, int column, int row) {
        ColumnType type = types[column];
        switch (type.kind()) {
            case TEXT, VARCHAR ->
                out.text(batch.utf8(column), batch.textStart(column, row), batch.textLength(column, row));
            case INTEGER, BIGINT, DECIMAL, BOOLEAN -> {
                long low = batch.value(column, row);
                out.number(type.size() > 18 ? batch.highBits(column, row) : low >> 63, low, type.scale());
            }
            case DATE -> out.date(batch.value(column, row));
            case TIMESTAMP -> out.timestamp(batch.value(column, row));
        }
    }

    private int maxBytes(RowBatch batch) {
        long bytes = (long) batch.size() * auditFields.length;
        for (int column = 0; column < types.length; column++) {
            if (types[column].isText()) {
                for (int row = 0; row < batch.size(); row++) {
                    bytes += 3 + (batch.isNull(column, row) ? 0 : 2L * batch.textLength(column, row));
                }
            } else {
                bytes += (long) batch.size() * MAX_FIELD_BYTES;
            }
        }
        return Math.toIntExact(bytes);
    }
}
