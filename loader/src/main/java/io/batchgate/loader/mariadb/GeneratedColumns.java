package io.batchgate.loader.mariadb;

import io.batchgate.loader.sql.Sql;
import io.batchgate.loader.sql.TableLocation;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The columns in which the server replaces a NULL by a value of its own, with no warning. */
final class GeneratedColumns {
    private static final Pattern EXTRA = Pattern.compile("(?i)auto_increment|(virtual|stored) generated");
    private static final int NULL_NOT_ALLOWED = 1048;

    private GeneratedColumns() {}

    static List<String> of(Connection connection, TableLocation table) throws SQLException {
        return Sql.list(
                        connection,
                        "show columns from " + table.sqlName(),
                        row -> EXTRA.matcher(row.getString("Extra")).find()
                                ? row.getString("Field").toLowerCase(Locale.ROOT)
                                : "")
                .stream()
                .filter(name -> !name.isEmpty())
                .toList();
    }

    /** The error that the server gives for any other column that takes no NULL. */
    static SQLException nullRefused(String column) {
        return new SQLException("Column '" + column + "' cannot be null", "23000", NULL_NOT_ALLOWED);
    }
}
