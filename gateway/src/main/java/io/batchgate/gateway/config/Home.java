package io.batchgate.gateway.config;

import java.nio.file.Files;
import java.nio.file.Path;

/** The folder that holds a gateway's settings and data. */
public record Home(Path folder) {
    public Home {
        folder = folder.toAbsolutePath().normalize();
    }

    public Path settingsFile() {
        return folder.resolve("batchgate.yaml");
    }

    public Path feeds() {
        return folder.resolve("feeds");
    }

    public Path jobs() {
        return folder.resolve("jobs");
    }

    public Path data() {
        return folder.resolve("data");
    }

    /** A file that settings name. It says what is wrong by an IllegalArgumentException. */
    Path existingFile(String name) {
        Path file = folder.resolve(name);
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            throw new IllegalArgumentException("there is no readable file " + file);
        }
        return file;
    }
}
