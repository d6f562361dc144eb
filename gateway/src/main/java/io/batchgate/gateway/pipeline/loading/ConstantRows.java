package io.batchgate.gateway.pipeline.loading;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.message.Message;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.rows.RowBatch;
import io.batchgate.validator.rows.RowSource;
import io.batchgate.validator.rows.RowView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A file's rows with a load's constants as text columns after their own. */
final class ConstantRows {
    private ConstantRows() {}

    static RowSource of(Map<String, String> constants, RowSource rows) throws WarehouseException {
        if (constants.isEmpty()) {
            return rows;
        }
        List<Column> columns = new ArrayList<>(rows.columns());
        List<byte[]> values = new ArrayList<>();
        for (Map.Entry<String, String> constant : constants.entrySet()) {
            if (columns.stream().anyMatch(column -> column.name().equals(constant.getKey()))) {
                throw new WarehouseException(Message.of("pipeline.constant-clash", constant.getKey()), false);
            }
            columns.add(Column.of(constant.getKey(), ColumnType.TEXT));
            values.add(constant.getValue().getBytes(UTF_8));
        }
        byte[][] texts = values.toArray(byte[][]::new);
        int own = rows.columns().size();
        return new RowView(rows, List.copyOf(columns), batch -> new Batch(batch, own, texts));
    }

    private static final class Batch implements RowBatch {
        private final RowBatch own;
        private final int ownColumns;
        private final byte[][] values;

        Batch(RowBatch own, int ownColumns, byte[][] values) {
            this.own = own;
            this.ownColumns = ownColumns;
            this.values = values;
        }

        @Override
        public int size() {
            return own.size();
        }

        @Override
        public boolean isNull(int column, int row) {
            return column < ownColumns && own.isNull(column, row);
        }

        @Override
        public long value(int column, int row) {
            return own.value(column, row);
        }

        @Override
        public long highBits(int column, int row) {
            return own.highBits(column, row);
        }

        @Override
        public byte[] utf8(int column) {
            return column < ownColumns ? own.utf8(column) : values[column - ownColumns];
        }

        @Override
        public int textStart(int column, int row) {
            return column < ownColumns ? own.textStart(column, row) : 0;
        }

        @Override
        public int textLength(int column, int row) {
            return column < ownColumns ? own.textLength(column, row) : values[column - ownColumns].length;
        }
    }
}
