package io.batchgate.gateway.ports.tree;

import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.time.Instant;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;
import org.jspecify.annotations.Nullable;

/**
 * A file or folder as one system sees it.
 *
 * @param body null for a folder
 */
public record Entry(
        String name, long size, Instant modified, @Nullable Body body) {
    @FunctionalInterface
    public interface Body {
        SeekableByteChannel open() throws IOException;
    }

    static Entry ofBytes(String name, byte[] content, Instant modified) {
        return new Entry(name, content.length, modified, () -> new SeekableInMemoryByteChannel(content));
    }

    public boolean isFolder() {
        return body == null;
    }
}
