package io.batchgate.gateway.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A spool file that holds its content as it is. */
final class PlainSpoolFile implements SpoolFile {
    private final FileChannel channel;
    private long counted;
    private boolean changed;

    /** Only the writing thread syncs the metadata, so no other thread reads or sets this. */
    private boolean synced;

    private PlainSpoolFile(FileChannel channel) {
        this.channel = channel;
    }

    static PlainSpoolFile open(Path file, long kept) throws IOException {
        return new PlainSpoolFile(
                FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)
                        .truncate(kept));
    }

    @Override
    public long size() throws IOException {
        return channel.size();
    }

    @Override
    public void write(long offset, byte[] bytes, int start, int length) throws IOException {
        changed |= offset < counted;
        synced = false;
        ByteBuffer buffer = ByteBuffer.wrap(bytes, start, length);
        while (buffer.hasRemaining()) {
            channel.write(buffer, offset + length - buffer.remaining());
        }
    }

    @Override
    public int read(ByteBuffer target, long offset) throws IOException {
        return channel.read(target, offset);
    }

    @Override
    public void truncate(long size) throws IOException {
        changed |= size < counted;
        synced = false;
        channel.truncate(size);
    }

    @Override
    public long stableBytes() throws IOException {
        counted = changed ? 0 : channel.size();
        return counted;
    }

    @Override
    public void complete() {}

    @Override
    public void force(boolean withMetadata) throws IOException {
        if (!withMetadata) {
            channel.force(false);
        } else if (!synced) {
            channel.force(true);
            synced = true;
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
