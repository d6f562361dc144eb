package io.batchgate.loader.postgresql;

import io.batchgate.loader.sql.BulkTarget;
import io.batchgate.loader.sql.FixedValue;
import io.batchgate.loader.sql.TableColumn;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.rows.RowBatch;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/**
 * Writes rows in PostgreSQL's binary COPY format, each value in the type of the table's column. Several threads may
 * encode at once. A buffer's bytes end at its position.
 */
final class BinaryCopyEncoder {
    private static final long DAYS_FROM_1970_TO_2000 = 10_957;
    private static final long MICROS_PER_DAY = 86_400_000_000L;
    private static final int MAX_LONG_PRECISION = 18;
    private static final int NULL_LENGTH = -1;

    private enum WireType {
        TEXT(0),
        BOOLEAN(1),
        SMALLINT(2),
        INTEGER(4),
        BIGINT(8),
        NUMERIC(NumericWriter.MAX_BYTES),
        WIDE_NUMERIC(NumericWriter.MAX_BYTES),
        DATE(4),
        MIDNIGHT(8),
        TIMESTAMP(8);

        private final int maxBytes;

        WireType(int maxBytes) {
            this.maxBytes = maxBytes;
        }
    }

    private final WireType[] wireTypes;
    private final int[] scales;
    private final short fieldCount;

    /** The fixed values, which end every row. */
    private final byte[] fixedFields;

    @SuppressWarnings("ByteBufferBackingArray") // Each buffer wraps a whole array.
    BinaryCopyEncoder(List<Column> columns, BulkTarget target) {
        int count = columns.size();
        wireTypes = new WireType[count];
        scales = new int[count];
        for (int column = 0; column < count; column++) {
            ColumnType type = columns.get(column).type();
            wireTypes[column] = wireType(type, target.columns().get(column));
            scales[column] = type.scale();
        }
        fieldCount = (short) target.columns().size();

        ByteArrayOutputStream fields = new ByteArrayOutputStream();
        for (int index = 0; index < target.fixed().size(); index++) {
            ByteBuffer field =
                    encode(target.fixed().get(index), target.columns().get(count + index));
            fields.writeBytes(Arrays.copyOf(field.array(), field.position()));
        }
        fixedFields = fields.toByteArray();
    }

    private static ByteBuffer encode(FixedValue value, TableColumn column) {
        byte[] text = value.text().getBytes(StandardCharsets.UTF_8);
        ByteBuffer out = ByteBuffer.allocate(Integer.BYTES + Math.max(text.length, NumericWriter.MAX_BYTES));
        WireType wireType = wireType(value.type(), column);
        if (wireType == WireType.TEXT) {
            return out.putInt(text.length).put(text);
        }
        BigInteger number = value.unscaled();
        if (wireType == WireType.WIDE_NUMERIC) {
            new NumericWriter()
                    .write(
                            out,
                            number.shiftRight(Long.SIZE).longValue(),
                            number.longValue(),
                            value.type().scale());
        } else {
            writeValue(out, wireType, number.longValue(), value.type().scale(), new NumericWriter());
        }
        return out;
    }

    static ByteBuffer header() {
        byte[] signature = "PGCOPY\n\377\r\n\0".getBytes(StandardCharsets.ISO_8859_1);
        int flags = 0;
        int extensionLength = 0;
        return ByteBuffer.allocate(signature.length + 2 * Integer.BYTES)
                .put(signature)
                .putInt(flags)
                .putInt(extensionLength);
    }

    static ByteBuffer trailer() {
        return ByteBuffer.allocate(Short.BYTES).putShort((short) -1);
    }

    ByteBuffer encode(RowBatch batch) {
        ByteBuffer out = ByteBuffer.allocate(maxBytes(batch));
        NumericWriter numerics = new NumericWriter();
        for (int row = 0; row < batch.size(); row++) {
            writeRow(out, batch, row, numerics);
        }
        return out;
    }

    private void writeRow(ByteBuffer out, RowBatch batch, int row, NumericWriter numerics) {
        out.putShort(fieldCount);
        for (int column = 0; column < wireTypes.length; column++) {
            WireType wireType = wireTypes[column];
            if (batch.isNull(column, row)) {
                out.putInt(NULL_LENGTH);
            } else if (wireType == WireType.TEXT) {
                int length = batch.textLength(column, row);
                out.putInt(length).put(batch.utf8(column), batch.textStart(column, row), length);
            } else if (wireType == WireType.WIDE_NUMERIC) {
                numerics.write(out, batch.highBits(column, row), batch.value(column, row), scales[column]);
            } else {
                writeValue(out, wireType, batch.value(column, row), scales[column], numerics);
            }
        }
        out.put(fixedFields);
    }

    private static void writeValue(ByteBuffer out, WireType wireType, long value, int scale, NumericWriter numerics) {
        switch (wireType) {
            case BOOLEAN -> out.putInt(1).put((byte) value);
            case SMALLINT -> out.putInt(2).putShort((short) value);
            case INTEGER -> out.putInt(4).putInt((int) value);
            case BIGINT -> out.putInt(8).putLong(value);
            case NUMERIC -> numerics.write(out, value >> 63, value, scale);
            case DATE -> out.putInt(4).putInt((int) (value - DAYS_FROM_1970_TO_2000));
            case MIDNIGHT -> out.putInt(8).putLong((value - DAYS_FROM_1970_TO_2000) * MICROS_PER_DAY);
            case TIMESTAMP -> out.putInt(8).putLong(value - DAYS_FROM_1970_TO_2000 * MICROS_PER_DAY);
            case TEXT, WIDE_NUMERIC -> throw new IllegalStateException(wireType + " does not fit in a long");
        }
    }

    private int maxBytes(RowBatch batch) {
        long bytes = (long) batch.size() * (Short.BYTES + fixedFields.length + Integer.BYTES * wireTypes.length);
        for (int column = 0; column < wireTypes.length; column++) {
            WireType wireType = wireTypes[column];
            for (int row = 0; row < batch.size(); row++) {
                if (!batch.isNull(column, row)) {
                    bytes += wireType == WireType.TEXT ? batch.textLength(column, row) : wireType.maxBytes;
                }
            }
        }
        return Math.toIntExact(bytes);
    }

    private static WireType wireType(ColumnType type, TableColumn column) {
        return switch (column.storage()) {
            case TEXT, CHAR -> WireType.TEXT;
            case BOOLEAN -> WireType.BOOLEAN;
            case SMALLINT -> WireType.SMALLINT;
            case INTEGER -> WireType.INTEGER;
            case BIGINT -> WireType.BIGINT;
            case DECIMAL -> type.size() > MAX_LONG_PRECISION ? WireType.WIDE_NUMERIC : WireType.NUMERIC;
            case DATE -> WireType.DATE;
            case TIMESTAMP -> type.kind() == ColumnType.Kind.DATE ? WireType.MIDNIGHT : WireType.TIMESTAMP;
            case TIMESTAMPTZ -> WireType.TIMESTAMP;
            case OTHER -> throw new IllegalStateException("The column was not checked against its feed");
        };
    }
}
