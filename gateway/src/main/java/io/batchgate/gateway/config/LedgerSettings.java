package io.batchgate.gateway.config;

import io.batchgate.loader.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.jspecify.annotations.Nullable;

/**
 * Where the ledger is, and the data folder that goes with it.
 *
 * @param shared the PostgreSQL database that holds it; null for the SQLite {@code file}
 */
public record LedgerSettings(Path data, Path file, @Nullable Database shared) {
    private static final String SQLITE = "jdbc:sqlite:";

    /** A SQLite ledger inside its data folder, as by default. */
    public static LedgerSettings inside(Path data) {
        return new LedgerSettings(data, data.resolve("ledger.db"), null);
    }

    static LedgerSettings read(Section root, Home home) {
        LedgerSettings usual = inside(dataOf(root, home));
        if (!root.has("ledger")) {
            return usual;
        }
        Section ledger = root.section("ledger").allow("url", "user", "password");
        String url = ledger.required("url", LedgerSettings::url);
        return url.startsWith(SQLITE)
                ? new LedgerSettings(
                        usual.data,
                        home.folder().resolve(url.substring(SQLITE.length())).normalize(),
                        null)
                : new LedgerSettings(
                        usual.data,
                        usual.file,
                        new Database("ledger", url, ledger.text("user"), ledger.text("password")));
    }

    static Path dataOf(Section root, Home home) {
        return root.optional("data", folder -> {
                    Path data = home.folder().resolve(folder).normalize();
                    if (home.folder().startsWith(data)) {
                        throw new IllegalArgumentException(
                                "the data folder is the gateway's alone, so it cannot hold the home");
                    }
                    return data;
                })
                .orElse(home.data());
    }

    /** Whether the ledger is elsewhere than in its data folder, so that the two could be mixed up. */
    public boolean isApart() {
        return !equals(inside(data));
    }

    public Path hostKeys() {
        return data.resolve("host-keys");
    }

    /** Makes the data folder, for the gateway's user alone. */
    public void makeData() throws IOException {
        Files.setPosixFilePermissions(Files.createDirectories(data), PosixFilePermissions.fromString("rwx------"));
    }

    /** No message quotes the URL, which may hold a password. */
    private static String url(String text) {
        if (text.matches("(?i).*[?&]password=.*|[^?]*@.*")) {
            throw new IllegalArgumentException(
                    "take the user and password out of the URL, and give them as 'user' and 'password'");
        }
        if (!text.matches("jdbc:postgresql://[^/]+/[^/?]+(\\?.*)?|" + SQLITE + "[^:?]+")) {
            throw new IllegalArgumentException("expected jdbc:postgresql://HOST:PORT/DATABASE, or jdbc:sqlite:FILE");
        }
        return text;
    }
}
