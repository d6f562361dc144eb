package io.batchgate.loader;

import io.batchgate.validator.layout.Column;
import io.batchgate.validator.rows.RowBatch;
import io.batchgate.validator.rows.RowSink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Passes rows to DuckDB through short-lived Parquet files. DuckDB reads and compresses those on all its threads, while
 * its appender works on one, and takes several times as long.
 */
final class DuckDbSpool implements RowSink<ParquetPages>, AutoCloseable {
    /** Bounds the disk that a load borrows, whatever the size of its file. */
    private static final long MAX_FILE_BYTES = 512L << 20;

    private final Connection connection;
    private final Copy copy;
    private final List<ParquetColumn> columns;
    private final Path folder;
    private @Nullable ParquetFile file;
    private long stored;

    DuckDbSpool(Connection connection, Copy copy, List<Column> columns, Path folder) {
        this.connection = connection;
        this.copy = copy;
        this.columns = IntStream.range(0, columns.size())
                .mapToObj(index -> new ParquetColumn(index, columns.get(index).type()))
                .toList();
        this.folder = folder;
    }

    @Override
    public ParquetPages prepare(RowBatch batch) {
        return new ParquetPages(
                batch.size(), columns.stream().map(column -> column.page(batch)).toList());
    }

    @Override
    public void accept(ParquetPages pages) throws SinkFailure {
        if (pages.rows() == 0) {
            return;
        }
        try {
            if (file == null) {
                file = new ParquetFile(Files.createTempFile(folder, "rows-", ".parquet"), columns);
            }
            file.add(pages);
            if (file.size() >= MAX_FILE_BYTES) {
                insert(file);
            }
        } catch (IOException e) {
            throw new SinkFailure(DuckDbFailures.ofFile(e));
        } catch (SQLException e) {
            throw new SinkFailure(e);
        }
    }

    /** Returns how many rows DuckDB has stored in all. */
    long finish() throws SQLException {
        if (file != null) {
            insert(file);
        }
        return stored;
    }

    @Override
    public void close() throws SQLException {
        if (file != null) {
            try {
                file.delete();
                file = null;
            } catch (IOException e) {
                throw DuckDbFailures.ofFile(e);
            }
        }
    }

    private void insert(ParquetFile full) throws SQLException {
        try {
            full.finish();
        } catch (IOException e) {
            throw DuckDbFailures.ofFile(e);
        }
        stored += Sql.execute(
                connection,
                "insert into %s select *, date '%s', %s from read_parquet(%s, hive_partitioning = false)"
                        .formatted(
                                copy.sqlTarget(),
                                copy.businessDate(),
                                copy.loadId(),
                                Sql.literal(full.path().toString())));
        close();
    }
}
