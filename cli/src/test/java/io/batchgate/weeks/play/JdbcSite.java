package io.batchgate.weeks.play;

import io.batchgate.loader.spi.Database;
import io.batchgate.transfer.testing.FaultyProxy;
import io.batchgate.weeks.story.Row;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A database on a server. For outages, the gateway reaches it through a line that can be cut. */
final class JdbcSite implements Site {
    private final Database database;
    private final Dialect dialect;
    private final Connection connection;
    private final Runnable afterwards;
    private final int port;
    private final FaultyProxy line;

    JdbcSite(Database database, Dialect dialect, boolean outages, Runnable afterwards)
            throws IOException, SQLException {
        this.database = database;
        this.dialect = dialect;
        this.afterwards = afterwards;
        connection = DriverManager.getConnection(database.url(), database.user(), null);
        port = Integer.parseInt(database.url().replaceFirst(".*:(\\d+)/.*", "$1"));
        line = outages ? new FaultyProxy(port) : null;
    }

    @Override
    public String settings() {
        String url = line == null ? database.url() : database.url().replace(":" + port, ":" + line.port());
        return "{ url: '%s', user: %s }".formatted(url, database.user());
    }

    @Override
    public void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public List<Row> query(String sql) throws SQLException {
        return query(connection, sql);
    }

    static List<Row> query(Connection connection, String sql) throws SQLException {
        List<Row> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                Row row = Row.EMPTY;
                for (int at = 1; at <= result.getMetaData().getColumnCount(); at++) {
                    row = row.with(result.getMetaData().getColumnLabel(at), Objects.toString(result.getString(at), ""));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    @Override
    public Dialect dialect() {
        return dialect;
    }

    @Override
    public void setReachable(boolean reachable) {
        line.cutAfter(reachable ? Long.MAX_VALUE : 0).cut();
    }

    @Override
    public void close() throws IOException {
        try (connection;
                line) {
            afterwards.run();
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }
}
