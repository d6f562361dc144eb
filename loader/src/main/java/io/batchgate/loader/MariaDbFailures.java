package io.batchgate.loader;

import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Words the failures of MariaDB and MySQL by their numbers, since their messages quote values. */
record MariaDbFailures(String database) {
    static final int LOCK_WAIT_TIMEOUT = 1205;

    /** Errors whose text holds only names. */
    private static final Set<Integer> ONLY_NAMES = Set.of(1048, 1052, 1054, 1142, 1143, 1146, 1263, 1364);

    /** A refusal in the gateway's own words, where only an {@code SQLException} can pass. */
    static final class Refusal extends SQLException {
        Refusal(String words) {
            super(words);
        }
    }

    WarehouseException ofLoad(SQLException failure) {
        if (failure instanceof Refusal) {
            return new WarehouseException(words(failure), false);
        }
        String passing = passingReason(failure);
        return new WarehouseException(
                "The database %s %s (error %d)."
                        .formatted(database, passing == null ? reason(failure) : passing, failure.getErrorCode()),
                passing != null);
    }

    /** Whoever may query may see values, so the server's own words are given. */
    WarehouseException ofQuery(SQLException failure) {
        return passingReason(failure) == null ? new WarehouseException(words(failure), false) : ofLoad(failure);
    }

    private static @Nullable String passingReason(SQLException failure) {
        return switch (failure.getErrorCode()) {
            case LOCK_WAIT_TIMEOUT, 1213, 3058 -> "is locked by other work";
            case 1021, 1037, 1038, 1041, 1114 -> "is full or short of memory";
            case 1040, 1203, 1226 -> "has too many connections";
            case 1053, 1927, 4031 -> "ended the connection";
            case 1290, 1836 -> "is read-only";
            case 1412 -> "had a table changed by other work";
            case 1044, 1045, 1049, 1153 -> null;
            default -> isUnreachable(failure) ? "cannot be reached" : null;
        };
    }

    private static boolean isUnreachable(SQLException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof CertificateException) {
                return false;
            }
        }
        return String.valueOf(failure.getSQLState()).startsWith("08");
    }

    private static String reason(SQLException failure) {
        if (ONLY_NAMES.contains(failure.getErrorCode())) {
            return "says: " + words(failure);
        }
        return switch (failure.getErrorCode()) {
            case 1045, 1698 -> "refused the user or password";
            case 1044, 1227 -> "does not give its user a privilege that is needed";
            case 1046, 1049 -> "needs a URL that names a database which exists";
            case 1062, 1586 -> "refused a row whose key is there already, by the collation of the table's unique key";
            case 1064 -> "found an error in the syntax";
            case 1118 -> "cannot hold rows this wide; make some of the feed's varchar columns text";
            case 1148, 3948, 4166 -> "does not allow LOAD DATA LOCAL; set local_infile = 1 on the server";
            case 1264, 1265, 1292, 1365, 1366, 1406 -> "could not compute or keep a value as it is";
            case 1399 ->
                "would commit half way, as it does on CREATE, ALTER, DROP and TRUNCATE; use DELETE or a temporary table";
            case 1451, 1452, 3819, 4025 -> "refused a row that would break a constraint";
            case 1526 -> "has no partition for a row";
            case 1665 -> "needs binlog_format MIXED or ROW";
            case 1792 -> "was asked to write where only reading is allowed";
            default -> "refused the work; check its URL, and look up the error's number";
        };
    }

    private static String words(SQLException failure) {
        return String.valueOf(failure.getMessage()).replaceFirst("^\\(conn=\\d+\\) ", "");
    }
}
