package io.batchgate.loader.mariadb;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.loader.sql.BulkTarget;
import io.batchgate.loader.sql.BulkWriter;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.layout.ColumnType;
import io.batchgate.validator.rows.RowBatch;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The bulk path into MariaDB. Each batch is one LOAD DATA LOCAL, so the driver, which pulls bytes, needs no thread. */
final class MariaDbBulkWriter implements BulkWriter<MariaDbBulkWriter.Encoded> {
    /** A sign, a zero, a point and 38 digits, which is more than any other value that is not text, and a tab. */
    private static final int MAX_FIELD_BYTES = 42;

    private final ColumnType[] types;

    /** The fixed values, each after a tab, and the end of the row. */
    private final byte[] fixedFields;

    private final org.mariadb.jdbc.Statement statement;
    private final String sql;
    /** The table's name for each column that must have no NULL, by the column's number. */
    private final Map<Integer, String> generated = new HashMap<>();

    private long stored;

    /** Rows that are ready to send, or the column in which one of them has a NULL that the server would replace. */
    record Encoded(InputStream rows, @Nullable String refusedColumn) {}

    MariaDbBulkWriter(Connection connection, BulkTarget target, List<Column> columns) throws SQLException {
        types = columns.stream().map(Column::type).toArray(ColumnType[]::new);
        fixedFields = target.fixed().stream()
                .map(value -> "\t"
                        + value.text()
                                .replace("\\", "\\\\")
                                .replace("\t", "\\t")
                                .replace("\n", "\\n"))
                .collect(Collectors.joining("", "", "\n"))
                .getBytes(UTF_8);
        // The default format is tabs, line feeds and backslashes.
        sql = "load data local infile 'rows' into table " + target.table().sqlName() + " character set utf8mb4"
                + target.sqlColumns();
        List<String> generatedNames = GeneratedColumns.of(connection, target.table());
        for (int column = 0; column < types.length; column++) {
            String name = target.columns().get(column).name();
            if (generatedNames.contains(name)) {
                generated.put(column, name);
            }
        }
        statement = connection.createStatement().unwrap(org.mariadb.jdbc.Statement.class);
    }

    @Override
    public Encoded encode(RowBatch batch) {
        for (Map.Entry<Integer, String> column : generated.entrySet()) {
            if (IntStream.range(0, batch.size()).anyMatch(row -> batch.isNull(column.getKey(), row))) {
                return new Encoded(InputStream.nullInputStream(), column.getValue());
            }
        }
        LoadDataBuffer out = new LoadDataBuffer(maxBytes(batch));
        for (int row = 0; row < batch.size(); row++) {
            for (int column = 0; column < types.length; column++) {
                if (batch.isNull(column, row)) {
                    out.put('\\');
                    out.put('N');
                } else {
                    encodeValue(out, batch, column, row);
                }
                if (column < types.length - 1) {
                    out.put('\t');
                }
            }
            out.put(fixedFields);
        }
        return new Encoded(out.stream(), null);
    }

    @Override
    public void write(Encoded encoded) throws SQLException {
        if (encoded.refusedColumn() != null) {
            throw GeneratedColumns.nullRefused(encoded.refusedColumn());
        }
        // Given a stream, the driver opens no file, whichever the server asks for.
        statement.setLocalInfileInputStream(encoded.rows());
        stored += statement.executeLargeUpdate(sql);
        // LOCAL turns errors into warnings in any sql_mode, and skips or changes the row.
        int warnings = statement.getConnection().getContext().getWarning();
        if (warnings > 0) {
            SQLWarning first = statement.getWarnings();
            throw first == null ? MariaDbErrors.warningsNotKept() : first;
        }
    }

    @Override
    public long finish() {
        return stored;
    }

    @Override
    public void close() throws SQLException {
        statement.close();
    }

    private void encodeValue(LoadDataBuffer out, RowBatch batch, int column, int row) {
        ColumnType type = types[column];
        switch (type.kind()) {
            case TEXT, VARCHAR ->
                out.text(batch.utf8(column), batch.textStart(column, row), batch.textLength(column, row));
            case INTEGER, BIGINT, DECIMAL, BOOLEAN -> {
                long low = batch.value(column, row);
                out.number(type.size() > 18 ? batch.highBits(column, row) : low >> 63, low, type.scale());
            }
            case DATE -> out.date(batch.value(column, row));
            case TIMESTAMP, TIMESTAMPTZ -> out.timestamp(batch.value(column, row));
        }
    }

    private int maxBytes(RowBatch batch) {
        long bytes = (long) batch.size() * fixedFields.length;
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
