package io.batchgate.gateway.pipeline.deriving;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.config.Mask;
import io.batchgate.gateway.config.MaskKey;
import io.batchgate.message.Message;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.rows.BatchView;
import io.batchgate.validator.rows.RowBatch;
import io.batchgate.validator.rows.RowSource;
import io.batchgate.validator.rows.RowValues;
import io.batchgate.validator.rows.RowView;
import io.batchgate.validator.text.Buffer;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.ShortBufferException;
import org.jspecify.annotations.Nullable;

/** A batch whose masked columns have their hidden values. */
final class MaskedBatch extends BatchView {
    private static final HexFormat HEX = HexFormat.of();

    private final Buffer text = new Buffer();
    private final @Nullable Mask[] masks;
    /** For each column that is masked to text, where each row's value begins, and then where the last one ends. */
    private final int[][] bounds;

    private MaskedBatch(RowBatch batch, List<Column> columns, @Nullable Mask[] masks, @Nullable MaskKey key) {
        super(batch);
        this.masks = masks;
        this.bounds = new int[masks.length][0];
        for (int column = 0; column < masks.length; column++) {
            Mask mask = masks[column];
            if (mask == null || mask.kind() == Mask.Kind.BLANK) {
                continue;
            }
            Mac mac = mask.kind() == Mask.Kind.HASH ? requireNonNull(key).newMac() : null;
            bounds[column] = new int[batch.size() + 1];
            bounds[column][0] = text.length();
            for (int row = 0; row < batch.size(); row++) {
                if (!batch.isNull(column, row) && mac != null) {
                    hash(mac, batch, columns.get(column).type(), column, row);
                } else if (!batch.isNull(column, row)) {
                    int start = batch.textStart(column, row);
                    keep(mask, batch.utf8(column), start, start + batch.textLength(column, row));
                }
                bounds[column][row + 1] = text.length();
            }
        }
    }

    /** The rows with these masks, by column. */
    static RowSource apply(RowSource rows, Map<String, Mask> byName, @Nullable MaskKey key)
            throws UnderivableException {
        List<Column> columns = rows.columns();
        List<Column> masked = new ArrayList<>(columns);
        @Nullable Mask[] masks = new Mask[columns.size()];
        for (int index = 0; index < masks.length; index++) {
            Column column = columns.get(index);
            Mask mask = byName.get(column.name());
            masks[index] = mask;
            if (mask != null && mask.kind() == Mask.Kind.HASH) {
                masked.set(index, Column.of(column.name(), Mask.HASH_TYPE, column.required(), column.key()));
            } else if (mask != null
                    && mask.kind() == Mask.Kind.KEEP
                    && !column.type().isText()) {
                throw UnderivableException.failed(Message.of("pipeline.keep-needs-text", column.displayName()));
            }
        }
        return byName.isEmpty()
                ? rows
                : new RowView(rows, masked, batch -> new MaskedBatch(batch, columns, masks, key));
    }

    @Override
    public boolean isNull(int column, int row) {
        Mask mask = masks[column];
        return (mask != null && mask.kind() == Mask.Kind.BLANK) || super.isNull(column, row);
    }

    @Override
    public byte[] utf8(int column) {
        return bounds[column].length == 0 ? super.utf8(column) : text.array();
    }

    @Override
    public int textStart(int column, int row) {
        return bounds[column].length == 0 ? super.textStart(column, row) : bounds[column][row];
    }

    @Override
    public int textLength(int column, int row) {
        return bounds[column].length == 0
                ? super.textLength(column, row)
                : bounds[column][row + 1] - bounds[column][row];
    }

    private void keep(Mask mask, byte[] value, int start, int end) {
        int characters = 0;
        for (int at = start; at < end; at++) {
            characters += beginsCharacter(value[at]) ? 1 : 0;
        }
        boolean hidesAll = characters <= mask.first() + mask.last();
        int index = -1;
        for (int at = start; at < end; at++) {
            index += beginsCharacter(value[at]) ? 1 : 0;
            if (!hidesAll && (index < mask.first() || index >= characters - mask.last())) {
                text.appendByte(value[at]);
            } else if (beginsCharacter(value[at])) {
                text.appendByte('*');
            }
        }
    }

    private static boolean beginsCharacter(byte utf8) {
        return (utf8 & 0xC0) != 0x80;
    }

    /** Any value but text is hashed in one spelling, so that it is the same in feeds of all formats. */
    private void hash(Mac mac, RowBatch batch, ColumnType type, int column, int row) {
        if (type.isText()) {
            mac.update(batch.utf8(column), batch.textStart(column, row), batch.textLength(column, row));
        } else {
            Object value = requireNonNull(RowValues.of(batch, type, column, row));
            String spelled = value instanceof BigDecimal number
                    ? number.toPlainString()
                    : value instanceof LocalDateTime time
                            ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time)
                            : value.toString();
            mac.update(spelled.getBytes(UTF_8));
        }
        int start = text.length();
        int length = mac.getMacLength();
        byte[] room = text.reserve(2 * length);
        try {
            mac.doFinal(room, start);
        } catch (ShortBufferException e) {
            throw new IllegalStateException("the room was reserved", e);
        }
        // From the end, so that no byte is written over before it is read.
        for (int index = length - 1; index >= 0; index--) {
            byte each = room[start + index];
            room[start + 2 * index] = (byte) HEX.toHighHexDigit(each);
            room[start + 2 * index + 1] = (byte) HEX.toLowHexDigit(each);
        }
        text.setLength(start + 2 * length);
    }
}
