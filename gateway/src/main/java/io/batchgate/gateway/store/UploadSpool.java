package io.batchgate.gateway.store;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;

/**
 * Local files that are still being written, and can be resumed. {@link BlobWriter#finish} makes one a blob. They lie in
 * the local store's folder from the start, so that finishing needs no copy and no second sync.
 */
public final class UploadSpool {
    private final LocalBlobStore local;

    UploadSpool(LocalBlobStore local) {
        this.local = local;
    }

    public BlobWriter create(Blob blob) throws IOException {
        return resume(blob, 0);
    }

    /** Continues a file that no check has read, of which the first {@code intact} bytes count. */
    public BlobWriter resume(Blob blob, long intact) throws IOException {
        return new BlobWriter(local, blob, local.openToWrite(blob).truncate(intact), null, intact);
    }

    /** Starts a new file that reads as a copy of another, which it never alters. */
    public BlobWriter derive(Blob blob, Blob original) throws IOException {
        FileChannel source = FileChannel.open(local.materialize(original));
        try {
            long size = source.size();
            return new BlobWriter(local, blob, local.openToWrite(blob), source, size);
        } catch (IOException e) {
            source.close();
            throw e;
        }
    }

    /** Copies the start of a file that another process may still be writing to. */
    public void copyStart(Blob original, Blob copy, long bytes) throws IOException {
        try (BlobWriter writer = bytes == 0 ? create(copy) : derive(copy, original)) {
            writer.setSize(bytes);
            writer.finish();
        } catch (IOException e) {
            local.delete(copy);
            throw e;
        }
    }

    /** Drops whatever a file holds past its intact start. */
    public void trim(Blob blob, long intact) throws IOException {
        try (FileChannel channel = local.openToWrite(blob)) {
            channel.truncate(intact).force(true);
        }
    }

    /** The bytes on disk so far; 0 for a file that was never written. */
    public long size(Blob blob) throws IOException {
        try {
            return local.size(blob);
        } catch (NoSuchFileException e) {
            return 0;
        }
    }

    public SeekableByteChannel channel(Blob blob) throws IOException {
        return local.channel(blob);
    }
}
