package io.batchgate.loader;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** A script or extract on PostgreSQL. */
record PostgresJobConnection(Connection connection, PostgresFailures failures) implements JobConnection {
    @Override
    public Quoting quoting() {
        return new PostgresQuoting();
    }

    @Override
    public void begin() throws SQLException {
        // The script was split by this rule.
        Sql.execute(connection, "set standard_conforming_strings = on");
    }

    @Override
    public void commit() throws SQLException {
        connection.commit();
    }

    @Override
    public void stream(String query, QuerySink sink) throws SQLException, IOException {
        // A cursor is otherwise planned for its first rows.
        Sql.execute(connection, "set local cursor_tuple_fraction = 1");
        PostgresQuery.run(connection, query, sink);
        connection.rollback();
    }

    @Override
    public WarehouseException explain(SQLException failure) {
        String state = Objects.requireNonNullElse(failure.getSQLState(), "unknown");
        WarehouseException general = failures.ofLoad(failure);
        if (general.isTransient() && !state.equals("25006") && !state.equals("57014")) {
            return general;
        }
        ServerErrorMessage server = failure instanceof PSQLException postgres ? postgres.getServerErrorMessage() : null;
        String words = server != null && state.startsWith("42") && pointsIntoOwnText(server)
                ? "The database says: " + server.getMessage()
                : reason(state);
        return new WarehouseException(words + " (SQLSTATE " + state + ").", false);
    }

    @Override
    public void close() {
        Sql.discard(connection);
    }

    /** SQL that a function has put together may hold values. A cursor's query fails where it is opened. */
    private static boolean pointsIntoOwnText(ServerErrorMessage server) {
        String context = server.getWhere();
        return context == null
                ? server.getPosition() > 0
                : server.getInternalPosition() > 0 && context.matches("PL/pgSQL function inline_code_block .* OPEN");
    }

    private static String reason(String state) {
        return switch (state) {
            case "25006" -> "It writes where only reading is allowed";
            case "25001" -> "It cannot run inside a transaction";
            case "42501" -> "The database's user lacks a privilege";
            case "42P01" -> "A table does not exist";
            case "42P07" -> "A table exists already";
            case "57014" -> "The database cancelled it";
            default ->
                switch (state.substring(0, 2)) {
                    case "22" -> "A value could not be converted or computed";
                    case "23" -> "A row would break a constraint";
                    default -> "The server's log has the reason";
                };
        };
    }
}
