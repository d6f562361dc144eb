package io.batchgate.gateway.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import org.apache.commons.io.IOUtils;

/** The blobs under {@code data/store}, in one folder for each day of arrival. */
public final class LocalBlobStore implements BlobStore {
    private final Path root;
    private final FileStore disk;
    private final LongSupplier minFreeSpace;
    private final Set<Path> syncedFolders = ConcurrentHashMap.newKeySet();

    /** Creates nothing, so the data folder may be read-only. */
    public LocalBlobStore(Path data, LongSupplier minFreeSpace) throws IOException {
        this.root = data.resolve("store");
        this.disk = Files.getFileStore(Files.exists(root) ? root : data);
        this.minFreeSpace = minFreeSpace;
    }

    @Override
    public StoredBlob put(Blob blob, InputStream content) throws IOException {
        try (BlobWriter writer = new BlobWriter(this, blob, openToWrite(blob).truncate(0), null, 0)) {
            IOUtils.copy(content, writer.appender(), 1 << 18);
            return writer.finish();
        }
    }

    @Override
    public SeekableByteChannel channel(Blob blob) throws IOException {
        return FileChannel.open(materialize(blob));
    }

    @Override
    public long size(Blob blob) throws IOException {
        return Files.size(materialize(blob));
    }

    @Override
    public Path materialize(Blob blob) {
        return root.resolve(blob.name());
    }

    @Override
    public void delete(Blob blob) throws IOException {
        Files.deleteIfExists(materialize(blob));
    }

    @Override
    public List<String> days() throws IOException {
        return Folders.namesIn(root).stream()
                .filter(name -> Files.isDirectory(root.resolve(name)))
                .toList();
    }

    @Override
    public List<Blob> blobsOf(String day) throws IOException {
        return Folders.namesIn(root.resolve(day)).stream()
                .map(name -> new Blob(day + "/" + name))
                .toList();
    }

    long freeSpace() throws IOException {
        return disk.getUsableSpace();
    }

    void requireSpace() throws IOException {
        if (freeSpace() < minFreeSpace.getAsLong()) {
            throw new DiskFullException();
        }
    }

    void syncFolderOf(Blob blob) throws IOException {
        Folders.sync(requireNonNull(materialize(blob).getParent()));
    }

    FileChannel openToWrite(Blob blob) throws IOException {
        Path folder = requireNonNull(materialize(blob).getParent());
        if (!syncedFolders.contains(folder)) {
            Files.createDirectories(folder);
            Folders.sync(root);
            syncedFolders.add(folder);
        }
        return FileChannel.open(
                materialize(blob), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
    }
}
