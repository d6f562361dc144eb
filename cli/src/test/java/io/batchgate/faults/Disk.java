package io.batchgate.faults;

import io.batchgate.gateway.testing.Run;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The folder of the gateway's data. Where this user may mount, it is a small file system that can really be filled. */
final class Disk implements AutoCloseable {
    private static final String NAME = "batchgate-faults";

    private final Path folder;
    private final boolean mounted;

    private Disk(Path folder, boolean mounted) {
        this.folder = folder;
        this.mounted = mounted;
    }

    static Disk at(Path folder, long bytes) throws IOException, InterruptedException {
        Files.createDirectories(folder);
        boolean mounted = System.getProperty("user.name").equals("root")
                && Run.of("", List.of("mount", "-t", "tmpfs", "-o", "size=" + bytes, NAME, folder.toString()))
                                .exitCode()
                        == 0;
        return new Disk(folder, mounted);
    }

    Path folder() {
        return folder;
    }

    boolean canBeFilled() {
        return mounted;
    }

    void fill() throws IOException {
        if (!Files.getFileStore(folder).name().equals(NAME)) {
            throw new IllegalStateException(folder + " is not on a file system of the run's own");
        }
        byte[] block = new byte[1 << 20];
        try (OutputStream ballast = Files.newOutputStream(ballast())) {
            while (true) {
                ballast.write(block);
            }
        } catch (IOException e) {
            if (Files.getFileStore(folder).getUsableSpace() > 64L * block.length) {
                throw e;
            }
        }
    }

    void free() throws IOException {
        Files.deleteIfExists(ballast());
    }

    @Override
    public void close() throws IOException {
        if (mounted) {
            try {
                Run.successfully("", List.of("umount", "--lazy", folder.toString()));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private Path ballast() {
        return folder.resolve("ballast");
    }
}
