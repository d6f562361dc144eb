package io.batchgate.gateway.ledger;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Does for a gateway's commits what {@code synchronous=FULL} would, but after the write lock has been released. So the next
 * writer need not wait for the disk, and one sync serves all commits before it.
 */
final class SqliteLog {
    private final Path file;

    /** An interrupt of one thread would close a FileChannel for all. */
    private @Nullable AsynchronousFileChannel channel;

    SqliteLog(Path database) {
        this.file = database.resolveSibling(database.getFileName() + "-wal");
    }

    void sync() {
        try {
            channel().force(false);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The next sync opens the file by its name again. */
    synchronized void release() {
        IOUtils.closeQuietly(channel);
        channel = null;
    }

    private synchronized AsynchronousFileChannel channel() throws IOException {
        if (channel == null) {
            channel = AsynchronousFileChannel.open(file);
        }
        return channel;
    }
}
