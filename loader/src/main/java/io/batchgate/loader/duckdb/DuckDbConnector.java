package io.batchgate.loader.duckdb;

import io.batchgate.loader.spi.Database;
import io.batchgate.loader.spi.QuerySink;
import io.batchgate.loader.spi.WarehouseException;
import io.batchgate.loader.sql.Connector;
import io.batchgate.loader.sql.JobConnection;
import io.batchgate.loader.sql.LoadConnection;
import io.batchgate.loader.sql.SqlDialect;
import io.batchgate.message.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/** The connections to an embedded DuckDB file. */
final class DuckDbConnector implements Connector {
    private final String name;
    private final Path path;
    private final String options;
    private final Duration lockWait;
    private final SqlDialect dialect;

    DuckDbConnector(Database database, Duration lockWait) {
        int end = DuckDbFactory.endOfFile(database.url());
        this.name = database.name();
        this.path = Path.of(database.url().substring(DuckDbFactory.SCHEME.length(), end));
        this.options = database.url().substring(end);
        this.lockWait = lockWait;
        this.dialect = new DuckDbDialect(name);
    }

    @Override
    public SqlDialect dialect() {
        return dialect;
    }

    @Override
    public LoadConnection connectForLoad() throws SQLException, WarehouseException {
        DuckDbFile file = writableFile();
        LoadConnection connection =
                new DuckDbLoadConnection(file, connect(file, DuckDbFile.AccessMode.WRITE, lockWait), dialect, lockWait);
        try {
            connection.begin();
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    @Override
    public JobConnection connectForJob() throws WarehouseException {
        DuckDbFile file = writableFile();
        return new DuckDbJobConnection(file, connect(file, DuckDbFile.AccessMode.WRITE, lockWait));
    }

    @Override
    public void query(String sql, Duration wait, QuerySink sink) throws SQLException, WarehouseException, IOException {
        if (Files.notExists(path)) {
            throw new WarehouseException(Message.of("loader.nothing-loaded", name), false);
        }
        DuckDbFile file = DuckDbFile.at(path);
        try (DuckDbJobConnection reader =
                new DuckDbJobConnection(file, connect(file, DuckDbFile.AccessMode.READ, wait))) {
            reader.query(sql, sink);
        }
    }

    @Override
    public void close() {
        DuckDbFile.closeUnused();
    }

    private DuckDbFile writableFile() throws WarehouseException {
        try {
            Files.createDirectories(path.resolveSibling("."));
            return DuckDbFile.at(path);
        } catch (IOException e) {
            throw dialect.errors().of(DuckDbErrors.ofFile(e));
        }
    }

    private Connection connect(DuckDbFile file, DuckDbFile.AccessMode access, Duration wait) throws WarehouseException {
        try {
            return file.connect(access, options, wait);
        } catch (SQLException e) {
            throw dialect.errors().of(e);
        }
    }
}
