package io.batchgate.loader;

import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A script or extract on DuckDB. It shares the file with this process's loads, so neither waits for the other. */
record DuckDbJobConnection(DuckDbFile file, Connection connection, DuckDbFailures failures) implements JobConnection {
    private static final int ROWS_PER_PAGE = 20_000;
    private static final Pattern KIND = Pattern.compile("([A-Z][A-Za-z ]{1,30}) Error: (?!Attempting to execute)(.*)");

    @Override
    public Quoting quoting() {
        return new PostgresQuoting();
    }

    @Override
    public void begin() throws SQLException {
        Sql.execute(connection, "begin");
    }

    @Override
    public void commit() throws SQLException {
        Sql.execute(connection, "commit");
    }

    @Override
    public List<String> describe(String query) throws SQLException {
        return ResultColumn.names(columns(query));
    }

    /**
     * The rows wait in a temporary table, which spills to disk, and leave it in pages. The driver's own streaming cannot
     * be chosen for one connection, and loses the message of a late failure.
     */
    @Override
    public void stream(String query, QuerySink sink) throws SQLException, IOException {
        List<ResultColumn> columns = columns(query);
        try (Statement statement = connection.createStatement()) {
            statement.execute("begin transaction read only");
            statement.execute("create temporary table etl_extract as select row_number() over () as etl_position,"
                    + " cast(columns(*) as varchar)" + from(query));
            statement.execute("commit");
            sink.columns(ResultColumn.names(columns));
            long sent = 0;
            long page;
            do {
                try (ResultSet rows =
                        statement.executeQuery("select * exclude (etl_position) from etl_extract where etl_position > "
                                + sent + " and etl_position <= " + (sent + ROWS_PER_PAGE) + " order by etl_position")) {
                    page = ResultColumn.send(rows, columns, sink);
                }
                sent += page;
            } while (page == ROWS_PER_PAGE);
        }
    }

    @Override
    public WarehouseException explain(SQLException failure) {
        Matcher message = KIND.matcher(Objects.requireNonNullElse(failure.getMessage(), ""));
        String kind = message.find() ? message.group(1) : "Unknown";
        if (Set.of("Parser", "Catalog", "Binder").contains(kind)) {
            return new WarehouseException("The database says: " + message.group(2) + " (" + kind + " Error).", false);
        }
        // Of a transaction's failures, only a conflict with another one passes.
        boolean lasts = kind.startsWith("Transaction")
                && !message.group(2).toLowerCase(Locale.ROOT).contains("conflict");
        WarehouseException general = failures.ofLoad(failure);
        return (general.isTransient() && !lasts) || kind.equals("Out of Memory")
                ? general
                : new WarehouseException("The database refused it (" + kind + " Error).", false);
    }

    @Override
    public void close() {
        file.release(connection, false);
    }

    private List<ResultColumn> columns(String query) throws SQLException {
        try (PreparedStatement typed = connection.prepareStatement("select *" + from(query))) {
            return ResultColumn.of(typed.getMetaData());
        }
    }

    /** This function takes nothing but a single SELECT. */
    private static String from(String query) {
        return " from query(" + Sql.literal(query) + ")";
    }
}
