package io.batchgate.loader.mariadb;

import io.batchgate.loader.sql.BulkTarget;
import io.batchgate.loader.sql.BulkWriter;
import io.batchgate.validator.layout.Column;
import io.batchgate.validator.rows.RowBatch;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.List;

/** The bulk path into MariaDB. Each batch is one LOAD DATA LOCAL, so the driver, which pulls bytes, needs no thread. */
final class MariaDbBulkWriter implements BulkWriter<InputStream> {
    private final org.mariadb.jdbc.Statement statement;
    private final LoadDataEncoder encoder;
    private final String sql;
    private long stored;

    MariaDbBulkWriter(Connection connection, BulkTarget target, List<Column> columns) throws SQLException {
        encoder = new LoadDataEncoder(columns, target);
        // The default format is tabs, line feeds and backslashes.
        sql = "load data local infile 'rows' into table " + target.table().sqlName() + " character set utf8mb4"
                + target.sqlColumns();
        statement = connection.createStatement().unwrap(org.mariadb.jdbc.Statement.class);
    }

    @Override
    public InputStream encode(RowBatch batch) {
        return encoder.encode(batch);
    }

    @Override
    public void write(InputStream encoded) throws SQLException {
        // Given a stream, the driver opens no file, whichever the server asks for.
        statement.setLocalInfileInputStream(encoded);
        stored += statement.executeLargeUpdate(sql);
        // LOCAL turns errors into warnings in any sql_mode, and skips or changes the row.
        SQLWarning warning = statement.getWarnings();
        if (warning != null) {
            throw warning;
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
}
