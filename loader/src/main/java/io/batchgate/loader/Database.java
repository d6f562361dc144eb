package io.batchgate.loader;

import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a warehouse is. {@code toString} leaves out the URL and password, so that no log shows them. */
public record Database(
        String name,
        String url,
        @Nullable String user,
        @Nullable String password) {
    static final String DUCKDB = "jdbc:duckdb:";
    static final String MARIADB = "jdbc:mariadb:";
    static final String POSTGRESQL = "jdbc:postgresql:";

    /** As in {@code md:} or {@code s3://}. One letter is a Windows drive. */
    private static final Pattern REMOTE = Pattern.compile("\\w{2,}:");

    /**
     * Checks a JDBC URL, and makes the path of an embedded database absolute. It loads no driver.
     *
     * @throws IllegalArgumentException with a message for whoever wrote the settings
     */
    public static String resolveUrl(String url, Path home) {
        if (url.startsWith(POSTGRESQL) || url.startsWith(MARIADB)) {
            return url;
        }
        if (!url.startsWith(DUCKDB)) {
            throw new IllegalArgumentException(
                    "a database's URL is jdbc:duckdb:FILE or jdbc:postgresql://HOST:PORT/DATABASE,"
                            + " or for MariaDB and MySQL jdbc:mariadb://HOST:PORT/DATABASE");
        }
        String location = url.substring(DUCKDB.length());
        int end = endOfFile(location);
        String file = location.substring(0, end).strip();
        if (file.isEmpty() || file.startsWith(":memory:") || file.startsWith("memory:")) {
            throw new IllegalArgumentException("a DuckDB database in memory would lose what is loaded;"
                    + " name a file, as in jdbc:duckdb:warehouse.duckdb");
        }
        if (REMOTE.matcher(file).lookingAt()) {
            throw new IllegalArgumentException("a DuckDB database is a local file, as in jdbc:duckdb:warehouse.duckdb");
        }
        return DUCKDB + home.toAbsolutePath().resolve(file).normalize() + location.substring(end);
    }

    /** In a DuckDB URL, options follow the file, each after a semicolon. */
    static int endOfFile(String location) {
        return location.contains(";") ? location.indexOf(';') : location.length();
    }

    /** Whether it is a file that one process opens at a time. */
    public boolean isEmbedded() {
        return url.startsWith(DUCKDB);
    }

    @Override
    public String toString() {
        return name;
    }
}
