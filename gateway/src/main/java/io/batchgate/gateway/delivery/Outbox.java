package io.batchgate.gateway.delivery;

import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.Step;
import io.batchgate.gateway.store.Store;
import io.batchgate.gateway.store.Stored;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Keeps each delivery's parcel until the delivery is over. Encryption gives other bytes every time, and a cut delivery
 * can only be resumed with the same ones.
 */
public final class Outbox {
    private final Path folder;
    private final Store store;
    private final Clock clock;

    public Outbox(Path data, Store store, Clock clock) throws IOException {
        this.folder = Files.createDirectories(data.resolve("outbox"));
        this.store = store;
        this.clock = clock;
    }

    Parcel parcelFor(Step step, Stored content, Parcel.Wrapping wrapping) throws IOException {
        if (wrapping.endings().isEmpty()) {
            return new Parcel(store.path(content.blob()), content.bytes(), content.sha256());
        }
        Path file = fileOf(step, wrapping);
        if (Files.exists(file)) {
            // Only its digest is not known, and hashing a large parcel for every retry would cost more than it is
            // worth.
            return new Parcel(file, Files.size(file), Files.readString(digestOf(file)));
        }
        store.requireSpace();
        Path unnamed = file.resolveSibling(file.getFileName() + ".new");
        Parcel parcel = Parcel.pack(store.path(content.blob()), wrapping, unnamed, clock);
        Files.writeString(digestOf(file), parcel.sha256(), StandardOpenOption.CREATE, StandardOpenOption.SYNC);
        return new Parcel(Files.move(unnamed, file, StandardCopyOption.ATOMIC_MOVE), parcel.bytes(), parcel.sha256());
    }

    void remove(Step step, Parcel.Wrapping wrapping) throws IOException {
        Files.deleteIfExists(fileOf(step, wrapping));
        Files.deleteIfExists(digestOf(fileOf(step, wrapping)));
    }

    /** Removes what steps left that have ended without getting through. */
    public void tidy(Ledger ledger) {
        try (Stream<Path> files = Files.list(folder)) {
            List<Path> found = files.toList();
            Set<String> wanted = ledger.read(books -> books.steps().attemptsUnderWay());
            for (Path file : found) {
                if (!wanted.contains(String.valueOf(file.getFileName()).split("\\.", -1)[0])) {
                    Files.deleteIfExists(file);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path fileOf(Step step, Parcel.Wrapping wrapping) {
        // A parcel for a key that has been replaced must not go out.
        return folder.resolve(step.attemptId() + "."
                + (wrapping.seal() == null ? "plain" : wrapping.seal().partnerId()) + wrapping.endings());
    }

    private static Path digestOf(Path file) {
        return file.resolveSibling(file.getFileName() + ".sha256");
    }
}
