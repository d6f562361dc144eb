package io.batchgate.gateway.store;

import io.batchgate.message.Message;
import io.batchgate.message.MessageIOException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * Local files that are still being written, and can be resumed. {@link BlobWriter#finish} makes one a blob. With a local
 * store they lie in its folder from the start, so that finishing needs no copy and no second sync. With an object store
 * they lie in {@code data/spool}, which other gateways may not see.
 */
public final class UploadSpool {
    private static final String FOLDER = "spool";
    private static final int SECTOR = 512;

    private final StoreBackend backend;
    private final Encryption encryption;
    private final DiskSpace space;
    private final LocalBlobStore files;

    UploadSpool(Path data, StoreBackend backend, DiskSpace space) {
        this.backend = backend;
        this.encryption = backend.encryption();
        this.space = space;
        this.files = backend.place() instanceof LocalBlobStore local ? local : apartIn(data);
    }

    /** Where a data folder has the uploads to an object store. */
    public static LocalBlobStore apartIn(Path data) {
        return new LocalBlobStore(data.resolve(FOLDER));
    }

    /** For a data folder whose store has become local. */
    public static void deleteApartIn(Path data) throws IOException {
        FileUtils.deleteDirectory(data.resolve(FOLDER).toFile());
    }

    /**
     * Whether finishing sends a copy to an object store. A request that seemed to fail may still arrive there at any
     * time, so no name may then be finished twice.
     */
    public boolean isApart() {
        return !(backend.place() instanceof LocalBlobStore);
    }

    /** Whether a file can be read as a blob while it is still being written. */
    public boolean isReadableAsWritten() {
        return !isApart() && !encryption.encrypts();
    }

    public BlobWriter create(Blob blob) throws IOException {
        return resume(blob, 0);
    }

    /** Continues a file that no check has read, of which the first {@code intact} bytes count. */
    public BlobWriter resume(Blob blob, long intact) throws IOException {
        SpoolFile file = encryption.resume(files.prepare(blob), blob.name(), intact);
        if (file.size() < intact) {
            file.close();
            throw new MessageIOException(Message.of("store.shrunk"));
        }
        return writer(blob, file, null, intact);
    }

    /** Starts a new file that reads as a copy of a finished one, which it never alters. */
    public BlobWriter derive(Blob blob, Blob original) throws IOException {
        SeekableByteChannel source = backend.channel(original);
        try {
            long size = source.size();
            return writer(blob, encryption.resume(files.prepare(blob), blob.name(), 0), source, size);
        } catch (IOException e) {
            source.close();
            throw e;
        }
    }

    /** Copies the start of a file that another process may still be writing to. One that is not here gets no copy. */
    public long copyStart(Blob original, Blob copy, long bytes) throws IOException {
        try (SeekableByteChannel content = channel(original)) {
            return has(original) ? copyStart(content, copy, bytes) : 0;
        }
    }

    /** Starts a file with what is intact of the first bytes of another, and returns their number. */
    public long copyStart(SeekableByteChannel original, Blob copy, long bytes) throws IOException {
        try (SpoolFile file = encryption.resume(files.prepare(copy), copy.name(), 0)) {
            space.require();
            Encryption.copyIntact(original, bytes, file::write);
        } catch (IOException e) {
            files.delete(copy);
            throw e;
        }
        files.syncFolderOf(copy);
        return force(copy, Math.min(bytes, size(copy)));
    }

    /** Drops whatever a file holds past its intact start, and returns how much is left. */
    public long trim(Blob blob, long intact) throws IOException {
        if (!has(blob)) {
            return 0;
        }
        long kept = Math.min(intact, size(blob));
        if (encryption.encrypts() && kept > 0) {
            try (SeekableByteChannel content = channel(blob)) {
                kept = Encryption.intactEnd(content, 0, kept);
            }
        }
        if (kept == 0 || kept < size(blob)) {
            encryption.resume(files.prepare(blob), blob.name(), kept).close();
        }
        return force(blob, kept);
    }

    /**
     * How many of the first bytes can be trusted in a file whose writer has died. After a power cut, the length may cover
     * bytes that never reached the disk. Those read as zeros, up to the end of a sector or of the file. Zeros that were
     * really sent look the same, and are sent again. An encrypted file proves its own bytes.
     */
    public long survivingSize(Blob blob, long intact) throws IOException {
        if (intact == 0) {
            return 0;
        }
        try (SeekableByteChannel content = channel(blob)) {
            long start = Math.max(0, Math.min(intact, content.size()) - BlobWriter.MOST_UNSYNCED);
            if (encryption.encrypts()) {
                return Encryption.intactEnd(content, start, intact);
            }
            InputStream tail = new BufferedInputStream(Channels.newInputStream(content.position(start)));
            long trusted = start;
            for (long end = start + 1; end <= intact; end++) {
                if (tail.read() > 0) {
                    trusted = end;
                } else if (end % SECTOR == 0) {
                    break;
                }
            }
            return trusted;
        }
    }

    public boolean has(Blob blob) {
        return Files.exists(files.pathOf(blob));
    }

    /** The bytes on disk so far; 0 for a file that is not there. */
    public long size(Blob blob) throws IOException {
        try (SeekableByteChannel content = channel(blob)) {
            return content.size();
        }
    }

    /** It is empty for a file that is not there, or of which nothing can be decrypted. */
    public SeekableByteChannel channel(Blob blob) throws IOException {
        try {
            return encryption.openUnfinished(files.channel(blob), blob.name());
        } catch (NoSuchFileException | DamagedBlobException e) {
            return new SeekableInMemoryByteChannel(new byte[0]);
        }
    }

    /** Frees the local copy of a file that is in the object store, or is no longer wanted. */
    public void release(Blob blob) {
        if (isApart()) {
            FileUtils.deleteQuietly(files.pathOf(blob).toFile());
        }
    }

    /** Deletes the local files from before a time that no unfinished upload has. None of them was acknowledged from here. */
    public void clearUnused(Supplier<Set<Blob>> unfinished, Instant before) throws IOException {
        if (!isApart()) {
            return;
        }
        List<Blob> found = new ArrayList<>();
        for (String day : files.days()) {
            found.addAll(files.blobsOf(day));
        }
        found.removeAll(unfinished.get());
        for (Blob blob : found) {
            if (files.isOlder(blob, before)) {
                files.delete(blob);
            }
        }
        files.clearUnfinished(before);
    }

    private long force(Blob blob, long size) throws IOException {
        try (FileChannel channel = FileChannel.open(files.pathOf(blob))) {
            channel.force(true);
        }
        return size;
    }

    private BlobWriter writer(Blob blob, SpoolFile file, @Nullable SeekableByteChannel original, long inherited) {
        return new BlobWriter(blob, file, space, destination(blob, file, inherited), original, inherited);
    }

    private BlobWriter.Destination destination(Blob blob, SpoolFile file, long inherited) {
        if (!isApart()) {
            return new InPlaceDestination(files, blob, encryption.encrypts());
        }
        // One that comes in many requests would send its start ahead again in each.
        return inherited == 0 && backend.place() instanceof S3BlobStore bucket
                ? bucket.destinationOf(blob, files.pathOf(blob), file)
                : writer -> backend.place().put(blob, files.pathOf(blob));
    }
}
