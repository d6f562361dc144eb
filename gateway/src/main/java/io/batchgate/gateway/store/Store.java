package io.batchgate.gateway.store;

import static java.util.Objects.requireNonNull;

import io.batchgate.naming.Parts;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The files under {@code data/store}, in one folder for each day of arrival. The ledger says what they are. */
public final class Store {
    private static final Logger LOG = LoggerFactory.getLogger(Store.class);

    private static final String FOLDER = "store";

    private final Path root;
    private final Path scratch;
    private final String user;
    private final Path strays;
    private final FileStore disk;
    private final LongSupplier minFreeSpace;
    private final Clock clock;
    private final Set<Path> syncedFolders = ConcurrentHashMap.newKeySet();

    /** Takes as {@code user} a name that no other process has, for its work files. */
    public Store(Path data, String user, LongSupplier minFreeSpace, Clock clock) throws IOException {
        this.user = user;
        this.root = Files.createDirectories(data.resolve(FOLDER));
        this.scratch = Files.createDirectories(data.resolve("scratch"));
        this.strays = data.resolve("set-aside");
        this.disk = Files.getFileStore(root);
        this.minFreeSpace = minFreeSpace;
        this.clock = clock;
        syncFolder(data);
    }

    public Blob newBlob() {
        return new Blob(Parts.format(LocalDate.now(clock)) + "/" + UUID.randomUUID());
    }

    /** For a data folder that is only read. */
    public static Path pathIn(Path data, Blob blob) {
        return data.resolve(FOLDER).resolve(blob.name());
    }

    public Path path(Blob blob) {
        return root.resolve(blob.name());
    }

    /** This process's folder for work files, on the store's disk. */
    public Path scratch() throws IOException {
        return Files.createDirectories(scratch.resolve(user));
    }

    /** The processes that have such a folder. */
    public List<String> scratchUsers() throws IOException {
        return namesIn(scratch);
    }

    public void clearScratch(String goneUser) throws IOException {
        FileUtils.deleteDirectory(scratch.resolve(goneUser).toFile());
    }

    /** The days that have a folder, as blobs' names begin. */
    public List<String> days() throws IOException {
        return namesIn(root).stream()
                .filter(name -> Files.isDirectory(root.resolve(name)))
                .toList();
    }

    /** What is on disk for a day. */
    public List<Blob> blobsOf(String day) throws IOException {
        return Files.isDirectory(root.resolve(day))
                ? namesIn(root.resolve(day)).stream()
                        .map(name -> new Blob(day + "/" + name))
                        .toList()
                : List.of();
    }

    /** Copies the start of a file that another process may still be writing to. */
    public Blob copyStart(Blob original, long bytes) throws IOException {
        Blob copy = newBlob();
        try (BlobWriter writer = bytes == 0 ? create(copy) : derive(copy, original)) {
            writer.setSize(bytes);
            writer.finish();
            return copy;
        } catch (IOException e) {
            discard(copy);
            throw e;
        }
    }

    /** The bytes on disk so far; 0 for a blob that was never written. */
    public long size(Blob blob) throws IOException {
        try {
            return Files.size(path(blob));
        } catch (NoSuchFileException e) {
            return 0;
        }
    }

    /** Starts a new file. */
    public BlobWriter create(Blob blob) throws IOException {
        return resume(blob, 0);
    }

    /** Goes on with an unfinished file, of which the first {@code intact} bytes count. */
    public BlobWriter resume(Blob blob, long intact) throws IOException {
        return new BlobWriter(this, blob, openToWrite(blob).truncate(intact), null, intact);
    }

    /** Starts a new file that reads as a copy of a finished one, which it never alters. */
    public BlobWriter derive(Blob blob, Blob original) throws IOException {
        long size = Files.size(path(original));
        FileChannel source = FileChannel.open(path(original));
        try {
            return new BlobWriter(this, blob, openToWrite(blob), source, size);
        } catch (IOException e) {
            source.close();
            throw e;
        }
    }

    /** Drops whatever an unfinished file holds past its intact start. */
    public void trim(Blob blob, long intact) throws IOException {
        try (FileChannel channel = openToWrite(blob)) {
            channel.truncate(intact).force(true);
        }
    }

    /**
     * A read-only path for another program. It is a link with the file's real name, so that the program can move or
     * delete it without harm, and it stays for a program that is only told of it.
     */
    public Path lend(Blob blob, String name) throws IOException {
        Path link = Files.createDirectories(lentFolder(blob)).resolve(name);
        Files.setPosixFilePermissions(path(blob), PosixFilePermissions.fromString("r--------"));
        try {
            return Files.createLink(link, path(blob));
        } catch (FileAlreadyExistsException e) {
            return link;
        }
    }

    /** Deletes a file that the ledger no longer names. One that stays is set aside at the next start. */
    public void discard(Blob blob) {
        try {
            Files.deleteIfExists(path(blob));
        } catch (IOException e) {
            LOG.warn("Could not delete {}: {}", path(blob), e.toString());
        }
    }

    /** Deletes a file for good, with the links that were lent to other programs. */
    public void remove(Blob blob) throws IOException {
        FileUtils.deleteDirectory(lentFolder(blob).toFile());
        Files.deleteIfExists(path(blob));
    }

    public long freeSpace() throws IOException {
        return disk.getUsableSpace();
    }

    public void requireSpace() throws IOException {
        if (freeSpace() < minFreeSpace.getAsLong()) {
            throw new DiskFullException();
        }
    }

    /**
     * Clears up after a crash. A file that the ledger does not know is moved and never deleted: the ledger may be an old
     * backup.
     *
     * @param knownOnDay the ledger's blobs whose names start with a day's folder
     * @param before files that were written since may be another gateway's, which is about to name them
     */
    public void tidy(Function<String, Set<Blob>> knownOnDay, Instant before) throws IOException {
        for (String day : days()) {
            List<Blob> found = blobsOf(day);
            Set<Blob> known = knownOnDay.apply(day + "/");
            for (Blob blob : found) {
                if (!known.contains(blob)) {
                    setAside(blob, before);
                }
            }
        }
    }

    private Path lentFolder(Blob blob) {
        return root.resolveSibling("lent").resolve(blob.name());
    }

    private void setAside(Blob blob, Instant before) throws IOException {
        Path place = strays.resolve(blob.name());
        try {
            if (Files.getLastModifiedTime(path(blob)).toInstant().isBefore(before)) {
                Files.createDirectories(requireNonNull(place.getParent()));
                Files.move(path(blob), place, StandardCopyOption.ATOMIC_MOVE);
                LOG.warn("The ledger does not know the stored file {}, which is now in {}", blob.name(), strays);
            }
        } catch (NoSuchFileException e) {
            LOG.debug("Another gateway has cleared {} away", blob.name());
        }
    }

    private static List<String> namesIn(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.map(entry -> String.valueOf(entry.getFileName()))
                    .sorted()
                    .toList();
        }
    }

    void syncFolderOf(Blob blob) throws IOException {
        syncFolder(requireNonNull(path(blob).getParent()));
    }

    private FileChannel openToWrite(Blob blob) throws IOException {
        Path folder = requireNonNull(path(blob).getParent());
        if (!syncedFolders.contains(folder)) {
            Files.createDirectories(folder);
            syncFolder(root);
            syncedFolders.add(folder);
        }
        return FileChannel.open(
                path(blob), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
    }

    public static void syncFolder(Path folder) throws IOException {
        try (FileChannel channel = FileChannel.open(folder)) {
            channel.force(true);
        }
    }
}
