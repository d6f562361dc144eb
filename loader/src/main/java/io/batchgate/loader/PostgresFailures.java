package io.batchgate.loader;

import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.util.StringJoiner;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Tells by its SQLSTATE whether a failure will pass, and words it without the server's or driver's text. */
final class PostgresFailures {
    private final String database;

    PostgresFailures(String database) {
        this.database = database;
    }

    private record Reason(String words, boolean passing) {}

    WarehouseException ofConnect(SQLException failure) {
        Reason reason = switch (state(failure)) {
            case "28000", "28P01", "08004", "42501" ->
                lasting("refused the login. Check its user and password in the settings, and pg_hba.conf");
            case "3D000" -> lasting("does not exist on its server. Create it, or mend the URL");
            case "99999", "22023" -> lasting("has a URL that the driver cannot use. Mend it in the settings");
            default ->
                failure.getCause() instanceof SSLHandshakeException handshake
                                && handshake.getCause() instanceof GeneralSecurityException
                        ? lasting("has a certificate that is not trusted. Check sslrootcert in the URL")
                        : passing("cannot be reached, or takes no connections now. If this lasts, check the"
                                + " server and the URL");
        };
        return exception(reason, failure);
    }

    WarehouseException ofLoad(SQLException failure) {
        return exception(reason(state(failure)), failure);
    }

    /** Whoever asks may see the data, so here the server's own words are the most help. */
    WarehouseException ofQuery(SQLException failure) {
        ServerErrorMessage server = server(failure);
        String state = state(failure);
        if (state.equals("42P11") || state.equals("25006")) {
            return new WarehouseException("A query is one statement that only reads, such as a SELECT.", false);
        }
        if (server == null || reason(state).passing()) {
            return ofLoad(failure);
        }
        return new WarehouseException("The query failed: " + server.getMessage(), false);
    }

    private static Reason reason(String state) {
        return switch (state) {
            case "55P03", "55006", "40001", "40P01" ->
                passing("is locked by another load or session. If this lasts, look for it in pg_locks");
            case "53100" -> passing("has a full disk. Make room on it");
            case "25006" -> passing("is read-only now, as a standby is. If this lasts, point the URL at the primary");
            case "57014" -> passing("cancelled the load. If this lasts, raise statement_timeout for its user");
            case "25P03", "25P04" -> passing("ended a transaction that took too long. If this lasts, raise its limit");
            case "42501" ->
                lasting(
                        "does not allow the load. Its user needs SELECT, INSERT and DELETE on the table, SELECT and"
                                + " INSERT on etl_load_log, USAGE on etl_load_ids, and CREATE for what is missing. Other modes than append also need UPDATE on the table, TEMPORARY, and SELECT, INSERT and DELETE on etl_table_files; a withdrawal needs DELETE on etl_load_log");
            case "22P05", "22021" ->
                lasting("has an encoding that lacks a character in the file. Load into a UTF8 database");
            case "23502" -> lasting("needs a value where the load has none. Drop the NOT NULL, or mend the file");
            case "23505" -> lasting("has a unique key that the rows would repeat. Drop the key, or mend the file");
            case "23514" ->
                lasting("has a check that a row fails, or no partition for a row. Mend the table or the file");
            case "23503" -> lasting("has a foreign key that the load would break. Load the other table first");
            case "0A000" ->
                lasting(
                        "cannot do what the load needs, such as widen a column that a view uses. Its server's log has the reason");
            case "42809" -> lasting("has something else than a table under that name. Name a table in the feed");
            default ->
                switch (state.substring(0, 2)) {
                    case "08", "57" -> passing("went down or lost the connection. If this lasts, check the server");
                    case "53" -> passing("is short of memory or connections. If this lasts, check the server");
                    default -> lasting("refused the load. Its server's log has the reason");
                };
        };
    }

    private WarehouseException exception(Reason reason, SQLException failure) {
        StringJoiner facts = new StringJoiner(", ", " (", ").").add("SQLSTATE " + state(failure));
        ServerErrorMessage server = server(failure);
        if (server != null && server.getColumn() != null) {
            facts.add("column " + server.getColumn());
        }
        if (server != null && server.getConstraint() != null) {
            facts.add("constraint " + server.getConstraint());
        }
        return new WarehouseException("The database " + database + " " + reason.words() + facts, reason.passing());
    }

    private static @Nullable ServerErrorMessage server(SQLException failure) {
        return failure instanceof PSQLException postgres ? postgres.getServerErrorMessage() : null;
    }

    private static String state(SQLException failure) {
        String state = failure.getSQLState();
        return state == null || state.isEmpty() ? "unknown" : state;
    }

    private static Reason passing(String words) {
        return new Reason(words, true);
    }

    private static Reason lasting(String words) {
        return new Reason(words, false);
    }
}
