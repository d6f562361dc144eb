package io.batchgate.loader;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells whether a failure will pass, and words it without DuckDB's text. DuckDB gives no codes: its messages start with
 * their kind, as in {@code IO Error: }.
 */
final class DuckDbFailures {
    static final String HELD = "IO Error: Could not set lock on file";
    static final String LOCKED = "Lock Error: Another load holds the lock";

    private static final Pattern KIND = Pattern.compile("([A-Za-z ]{1,30}) Error: ");
    private static final Pattern FULL =
            Pattern.compile("No space left|Disk quota exceeded|not enough space on the disk");
    private static final Pattern MISSING_VALUE = Pattern.compile("Constraint Error: NOT NULL constraint failed: (.+)");

    private final String database;

    DuckDbFailures(String database) {
        this.database = database;
    }

    /** Puts a failure of the spool in DuckDB's terms, since both are on one disk. */
    static SQLException ofFile(IOException failure) {
        return new SQLException("IO Error: " + failure, failure);
    }

    /** The second wording is that of Windows. */
    static boolean isHeld(SQLException failure) {
        String message = message(failure);
        return message.startsWith(HELD)
                || (message.startsWith("IO Error: ") && message.contains("used by another process"));
    }

    /** Whoever asks may see the data, so here DuckDB's own words are the most help. */
    static WarehouseException ofQuery(SQLException failure) {
        String message = message(failure);
        if (message.contains("Expected a single SELECT statement")) {
            return new WarehouseException("A query is one statement that only reads, such as a SELECT.", false);
        }
        // The rest would point into the statement that wraps the query.
        return new WarehouseException("The query failed: " + message.replaceFirst("(?s)\\s+LINE \\d+:.*", ""), false);
    }

    WarehouseException ofLoad(SQLException failure) {
        String message = message(failure);
        Matcher missingValue = MISSING_VALUE.matcher(message);
        if (missingValue.lookingAt()) {
            return lasting("needs a value in " + missingValue.group(1)
                    + ", where the load has none. Drop the NOT NULL, or mend the file");
        }
        if (isHeld(failure)) {
            return passing("is locked: another program or a load has its file open. If this lasts, close that program");
        }
        Matcher start = KIND.matcher(message);
        String kind = start.lookingAt() ? start.group(1) : "Unknown";
        if (Set.of("IO", "FATAL", "TransactionContext").contains(kind)
                && FULL.matcher(message).find()) {
            return passing("has a full disk. Make room on it");
        }
        boolean brokeKeyAtCommit = kind.equals("TransactionContext") && message.contains("constraint violat");
        return switch (brokeKeyAtCommit ? "Constraint" : kind) {
            case "Lock", "TransactionContext" -> passing("is locked by another load");
            case "Constraint" -> lasting("has a key or check that the rows would break. Mend the table or the file");
            case "Out of Memory" -> lasting("needs more memory. Raise its limit in the URL, as in ;memory_limit=4GiB");
            case "IO", "Serialization", "Permission" ->
                lasting("has a file that cannot be used. Check that the URL names a sound DuckDB file, and that the"
                        + " gateway may write to it and its folder");
            case "FATAL" -> passing("stopped after a fault, and will be opened again");
            default ->
                lasting("refused the load (" + kind + " Error). Check the options in its URL, and that the feed names"
                        + " a plain table");
        };
    }

    private static String message(SQLException failure) {
        return Objects.requireNonNullElse(failure.getMessage(), "");
    }

    private WarehouseException passing(String words) {
        return new WarehouseException("The database " + database + " " + words + ".", true);
    }

    private WarehouseException lasting(String words) {
        return new WarehouseException("The database " + database + " " + words + ".", false);
    }
}
