package io.batchgate.gateway.ports.tree;

import io.batchgate.gateway.monitoring.activity.Meters;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import org.apache.commons.io.IOUtils;

/** A file that a system is reading. It keeps to the system's bandwidth, and shows among the transfers until it is closed. */
public record Download(SeekableByteChannel content, Meters.Meter meter) implements Closeable {

    /** Fills the buffer. */
    public void read(long offset, ByteBuffer buffer) throws IOException {
        meter.pass(offset, buffer.remaining());
        IOUtils.readFully(content.position(offset), buffer);
    }

    @Override
    public void close() throws IOException {
        meter.close();
        content.close();
    }
}
