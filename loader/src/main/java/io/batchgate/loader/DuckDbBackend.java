package io.batchgate.loader;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;

/** An embedded DuckDB file. */
final class DuckDbBackend implements Backend {
    private final String name;
    private final Path path;
    private final String options;
    private final Duration lockWait;
    private final DuckDbFailures failures;

    DuckDbBackend(Database database, Duration lockWait) {
        String location = database.url().substring(Database.DUCKDB.length());
        int end = Database.endOfFile(location);
        this.name = database.name();
        this.path = Path.of(location.substring(0, end));
        this.options = location.substring(end);
        this.lockWait = lockWait;
        this.failures = new DuckDbFailures(name);
    }

    @Override
    public Session open() throws SQLException, WarehouseException {
        DuckDbFile file;
        try {
            Files.createDirectories(path.resolveSibling("."));
            file = DuckDbFile.at(path);
        } catch (IOException e) {
            throw explain(DuckDbFailures.ofFile(e));
        }
        Connection connection = file.connect(DuckDbFile.Access.WRITE, options, lockWait);
        Session session = new DuckDbSession(file, connection, lockWait);
        try {
            session.begin();
            return session;
        } catch (SQLException e) {
            session.close();
            throw e;
        }
    }

    @Override
    public WarehouseException explain(SQLException failure) {
        return failures.ofLoad(failure);
    }

    @Override
    public JobConnection connectForJob() throws WarehouseException {
        try {
            Files.createDirectories(path.resolveSibling("."));
            DuckDbFile file = DuckDbFile.at(path);
            return new DuckDbJobConnection(file, file.connect(DuckDbFile.Access.WRITE, options, lockWait), failures);
        } catch (IOException e) {
            throw explain(DuckDbFailures.ofFile(e));
        } catch (SQLException e) {
            throw explain(e);
        }
    }

    @Override
    public void query(String sql, Duration patience, QuerySink sink) throws WarehouseException, IOException {
        if (Files.notExists(path)) {
            throw new WarehouseException(
                    "Nothing has been loaded into the database " + name + " yet: the first load creates its file.",
                    false);
        }
        DuckDbFile file = DuckDbFile.at(path);
        Connection connection;
        try {
            connection = file.connect(DuckDbFile.Access.READ, options, patience);
        } catch (SQLException e) {
            throw explain(e);
        }
        try {
            read(connection, sql, sink);
        } catch (SQLException e) {
            throw DuckDbFailures.ofQuery(e);
        } finally {
            file.release(connection, false);
        }
    }

    @Override
    public void close() {
        DuckDbFile.closeUnused();
    }

    /**
     * DuckDB's query function takes nothing but a single SELECT. The result waits outside the heap, since the driver's
     * streaming loses the message of a late failure.
     */
    private static void read(Connection connection, String sql, QuerySink sink) throws SQLException, IOException {
        String source = " from query(" + Sql.literal(sql) + ")";
        List<ResultColumn> columns;
        try (PreparedStatement typed = connection.prepareStatement("select *" + source)) {
            columns = ResultColumn.of(typed.getMetaData());
        }
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("select cast(columns(*) as varchar)" + source)) {
            sink.columns(ResultColumn.names(columns));
            ResultColumn.send(rows, columns, sink);
        }
    }
}
