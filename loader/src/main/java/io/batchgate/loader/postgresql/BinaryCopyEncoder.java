package io.batchgate.loader.postgresql;

import static io.batchgate.loader.postgresql.BigEndian.putByte;
import static io.batchgate.loader.postgresql.BigEndian.putInt;
import static io.batchgate.loader.postgresql.BigEndian.putLong;
import static io.batchgate.loader.postgresql.BigEndian.putShort;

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
    /** By column: whether a decimal needs more than a long. */
    private final boolean[] wide;

    private final short fieldCount;

    /** The fixed values, which end every row. */
    private final byte[] fixedFields;

    /** {@code written} has the table's columns for those of the rows, and then for the fixed values. */
    BinaryCopyEncoder(List<Column> columns, List<TableColumn> written, List<FixedValue> fixed) {
        int count = columns.size();
        wireTypes = new WireType[count];
        scales = new int[count];
        wide = new boolean[count];
        for (int column = 0; column < count; column++) {
            ColumnType type = columns.get(column).type();
            wireTypes[column] = wireType(type, written.get(column));
            scales[column] = type.scale();
            wide[column] = type.size() > MAX_LONG_PRECISION;
        }
        fieldCount = (short) written.size();

        ByteArrayOutputStream fields = new ByteArrayOutputStream();
        for (int index = 0; index < fixed.size(); index++) {
            fields.writeBytes(encode(fixed.get(index), written.get(count + index)));
        }
        fixedFields = fields.toByteArray();
    }

    private static byte[] encode(FixedValue value, TableColumn column) {
        byte[] text = value.text().getBytes(StandardCharsets.UTF_8);
        byte[] out = new byte[Integer.BYTES + Math.max(text.length, NumericWriter.MAX_BYTES)];
        WireType wireType = wireType(value.type(), column);
        if (wireType == WireType.TEXT) {
            return Arrays.copyOf(out, writeText(out, 0, text, 0, text.length));
        }
        BigInteger number = value.unscaled();
        long high = number.shiftRight(Long.SIZE).longValue();
        int end = wireType == WireType.NUMERIC
                ? new NumericWriter()
                        .write(out, 0, high, number.longValue(), value.type().scale())
                : writeLong(out, 0, wireType, number.longValue());
        return Arrays.copyOf(out, end);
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
        byte[] out = new byte[maxBytes(batch)];
        NumericWriter numerics = new NumericWriter();
        int at = 0;
        for (int row = 0; row < batch.size(); row++) {
            at = writeRow(out, at, batch, row, numerics);
        }
        return ByteBuffer.wrap(out).position(at);
    }

    /** Returns the offset after what it wrote, as the other writing methods do. */
    private int writeRow(byte[] out, int start, RowBatch batch, int row, NumericWriter numerics) {
        int at = putShort(out, start, fieldCount);
        for (int column = 0; column < wireTypes.length; column++) {
            WireType wireType = wireTypes[column];
            if (batch.isNull(column, row)) {
                at = putInt(out, at, NULL_LENGTH);
            } else if (wireType == WireType.TEXT) {
                at = writeText(
                        out, at, batch.utf8(column), batch.textStart(column, row), batch.textLength(column, row));
            } else if (wireType == WireType.NUMERIC) {
                long low = batch.value(column, row);
                at = numerics.write(
                        out, at, wide[column] ? batch.highBits(column, row) : low >> 63, low, scales[column]);
            } else {
                at = writeLong(out, at, wireType, batch.value(column, row));
            }
        }
        System.arraycopy(fixedFields, 0, out, at, fixedFields.length);
        return at + fixedFields.length;
    }

    private static int writeText(byte[] out, int start, byte[] text, int from, int length) {
        int at = putInt(out, start, length);
        System.arraycopy(text, from, out, at, length);
        return at + length;
    }

    private static int writeLong(byte[] out, int start, WireType wireType, long value) {
        int at = putInt(out, start, wireType.maxBytes);
        return switch (wireType) {
            case BOOLEAN -> putByte(out, at, value);
            case SMALLINT -> putShort(out, at, value);
            case INTEGER -> putInt(out, at, value);
            case BIGINT -> putLong(out, at, value);
            case DATE -> putInt(out, at, value - DAYS_FROM_1970_TO_2000);
            case MIDNIGHT -> putLong(out, at, (value - DAYS_FROM_1970_TO_2000) * MICROS_PER_DAY);
            case TIMESTAMP -> putLong(out, at, value - DAYS_FROM_1970_TO_2000 * MICROS_PER_DAY);
            case TEXT, NUMERIC -> throw new IllegalStateException(wireType + " has no fixed length");
        };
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
            case DECIMAL -> WireType.NUMERIC;
            case DATE -> WireType.DATE;
            case TIMESTAMP -> type.kind() == ColumnType.Kind.DATE ? WireType.MIDNIGHT : WireType.TIMESTAMP;
            case TIMESTAMPTZ -> WireType.TIMESTAMP;
            case OTHER -> throw new IllegalStateException("The column was not checked against its feed");
        };
    }
}
