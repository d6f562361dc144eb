package io.batchgate.gateway.store;

import static java.util.Objects.requireNonNull;

import io.batchgate.naming.Parts;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.apache.commons.io.FileUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The files of a data folder: the upload spool, the blobs, and work files. */
public final class Store {
    private static final Logger LOG = LoggerFactory.getLogger(Store.class);

    private final Path data;
    private final Path scratch;
    private final String user;
    private final Clock clock;
    private final LocalBlobStore local;
    private final UploadSpool spool;

    /** Takes as {@code user} a name that no other process has, for its work files. */
    public Store(Path data, String user, LongSupplier minFreeSpace, Clock clock) throws IOException {
        Files.createDirectories(data.resolve("store"));
        this.data = data;
        this.scratch = Files.createDirectories(data.resolve("scratch"));
        this.user = user;
        this.clock = clock;
        this.local = new LocalBlobStore(data, minFreeSpace);
        this.spool = new UploadSpool(local);
        Folders.sync(data);
    }

    public UploadSpool spool() {
        return spool;
    }

    public BlobStore blobs() {
        return local;
    }

    public Blob newBlob() {
        return new Blob(Parts.format(LocalDate.now(clock)) + "/" + UUID.randomUUID());
    }

    /** This process's folder for work files, on the store's disk. */
    public Path scratch() throws IOException {
        return Files.createDirectories(scratch.resolve(user));
    }

    /** The processes that have such a folder. */
    public List<String> scratchUsers() throws IOException {
        return Folders.namesIn(scratch);
    }

    public void clearScratch(String goneUser) throws IOException {
        FileUtils.deleteDirectory(scratch.resolve(goneUser).toFile());
    }

    /**
     * A read-only path for another program. It is a link with the file's real name, so that the program can move or
     * delete it without harm, and it stays for a program that is only told of it.
     */
    public Path lend(Blob blob, String name) throws IOException {
        Path link = Files.createDirectories(lentFolder(blob)).resolve(name);
        Path file = blobs().materialize(blob);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("r--------"));
        try {
            return Files.createLink(link, file);
        } catch (FileAlreadyExistsException e) {
            return link;
        }
    }

    /** Deletes a file that the ledger no longer names. One that stays is set aside at the next start. */
    public void discard(Blob blob) {
        try {
            blobs().delete(blob);
        } catch (IOException e) {
            LOG.warn("Could not delete {}: {}", blob.name(), e.toString());
        }
    }

    /** Deletes a file for good, with the links that were lent to other programs. */
    public void remove(Blob blob) throws IOException {
        FileUtils.deleteDirectory(lentFolder(blob).toFile());
        blobs().delete(blob);
    }

    public long freeSpace() throws IOException {
        return local.freeSpace();
    }

    public void requireSpace() throws IOException {
        local.requireSpace();
    }

    /**
     * Clears up after a crash. A file that the ledger does not know is moved and never deleted: the ledger may be an old
     * backup.
     *
     * @param knownOnDay the ledger's blobs whose names start with a day's folder
     * @param before files that were written since may be another gateway's, which is about to name them
     */
    public void tidy(Function<String, Set<Blob>> knownOnDay, Instant before) throws IOException {
        for (String day : local.days()) {
            List<Blob> found = local.blobsOf(day);
            Set<Blob> known = knownOnDay.apply(day + "/");
            for (Blob blob : found) {
                if (!known.contains(blob)) {
                    setAside(blob, before);
                }
            }
        }
    }

    private Path lentFolder(Blob blob) {
        return data.resolve("lent").resolve(blob.name());
    }

    private void setAside(Blob blob, Instant before) throws IOException {
        Path strays = data.resolve("set-aside");
        Path place = strays.resolve(blob.name());
        try {
            if (Files.getLastModifiedTime(local.materialize(blob)).toInstant().isBefore(before)) {
                Files.createDirectories(requireNonNull(place.getParent()));
                Files.move(local.materialize(blob), place, StandardCopyOption.ATOMIC_MOVE);
                LOG.warn("The ledger does not know the stored file {}, which is now in {}", blob.name(), strays);
            }
        } catch (NoSuchFileException e) {
            LOG.debug("Another gateway has cleared {} away", blob.name());
        }
    }
}
