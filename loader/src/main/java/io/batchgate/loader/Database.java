package io.batchgate.loader;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where a warehouse is. {@code toString} leaves out the URL and password, so that no log shows them. */
public record Database(
        String name,
        String url,
        @Nullable String user,
        @Nullable String password) {
    /**
     * Checks a JDBC URL, and makes the path of an embedded database absolute. It loads no driver.
     *
     * @throws IllegalArgumentException with a message for whoever wrote the settings
     */
    public static String resolveUrl(String url, Path home) {
        throw new UnsupportedOperationException();
    }

    @Override
    public String toString() {
        return name;
    }
}
