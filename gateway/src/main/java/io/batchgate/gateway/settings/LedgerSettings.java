package io.batchgate.gateway.settings;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** Where the ledger is, and the folder that goes with it. */
public record LedgerSettings(Path data) {
    public Path file() {
        return data.resolve("ledger.db");
    }

    public Path hostKeys() {
        return data.resolve("host-keys");
    }

    /** Makes the data folder, for the gateway's user alone. */
    public void makeData() throws IOException {
        Files.setPosixFilePermissions(Files.createDirectories(data), PosixFilePermissions.fromString("rwx------"));
    }
}
