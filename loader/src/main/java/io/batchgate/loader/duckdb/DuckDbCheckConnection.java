package io.batchgate.loader.duckdb;

import static java.util.Objects.requireNonNull;

import io.batchgate.loader.spi.CheckFinding;
import io.batchgate.loader.sql.CheckConnection;
import io.batchgate.loader.sql.SqlDialect;
import io.batchgate.message.Message;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;

/** A check's connection to DuckDB, which has no users. Only the file system can refuse a load. */
final class DuckDbCheckConnection extends CheckConnection {
    private final Path path;
    private final Runnable release;

    DuckDbCheckConnection(Connection jdbc, SqlDialect dialect, Path path, Runnable release) {
        super(jdbc, dialect, new DuckDbCatalog(jdbc));
        this.path = path;
        this.release = release;
    }

    /** A load also writes beside the file, and creates a missing folder. */
    @Override
    protected List<CheckFinding> faults() {
        Path folder = requireNonNull(path.getParent());
        while (!Files.exists(folder) && folder.getParent() != null) {
            folder = folder.getParent();
        }
        boolean writable = Files.isDirectory(folder)
                && Files.isWritable(folder)
                && (!Files.exists(path) || Files.isWritable(path));
        return writable ? List.of() : List.of(CheckFinding.difference(Message.of("loader.check.file-read-only", path)));
    }

    @Override
    public void close() {
        release.run();
    }
}
