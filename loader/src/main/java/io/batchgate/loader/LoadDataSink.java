package io.batchgate.loader;

import io.batchgate.validator.layout.Column;
import io.batchgate.validator.rows.RowBatch;
import io.batchgate.validator.rows.RowSink;
import io.batchgate.validator.rows.RowSource;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;

/** Sends each batch by a LOAD DATA LOCAL of its own, so that the driver, which pulls its bytes, needs no thread. */
final class LoadDataSink implements RowSink<InputStream> {
    private final org.mariadb.jdbc.Statement statement;
    private final LoadDataEncoder encoder;
    private final String sql;
    private long stored;

    private LoadDataSink(Statement statement, Copy copy, List<Column> columns) throws SQLException {
        this.statement = statement.unwrap(org.mariadb.jdbc.Statement.class);
        this.encoder = new LoadDataEncoder(columns, copy);
        // The default format is tabs, line feeds and backslashes.
        this.sql = "load data local infile 'rows' into table %s character set utf8mb4 (%s)"
                .formatted(
                        copy.table().sqlName(),
                        Sql.identifiers(
                                copy.columns().stream().map(TableColumn::name).toList()));
    }

    static Session.Copied copy(Connection connection, Copy copy, RowSource rows) throws SQLException, IOException {
        try (Statement statement = connection.createStatement()) {
            LoadDataSink sink = new LoadDataSink(statement, copy, rows.columns());
            long read = SinkFailure.unwrapping(rows, sink);
            return new Session.Copied(read, sink.stored);
        }
    }

    @Override
    public InputStream prepare(RowBatch batch) {
        return encoder.encode(batch);
    }

    @Override
    public void accept(InputStream encoded) throws IOException {
        try {
            // Given a stream, the driver opens no file, whichever the server asks for.
            statement.setLocalInfileInputStream(encoded);
            stored += statement.executeLargeUpdate(sql);
            // LOCAL turns errors into warnings in any sql_mode, and skips or changes the row.
            SQLWarning warning = statement.getWarnings();
            if (warning != null) {
                throw warning;
            }
        } catch (SQLException e) {
            throw new SinkFailure(e);
        }
    }
}
