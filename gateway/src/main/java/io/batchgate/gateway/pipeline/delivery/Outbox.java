package io.batchgate.gateway.pipeline.delivery;

import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.model.Step;
import io.batchgate.gateway.store.Store;
import io.batchgate.gateway.store.StoredBlob;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Keeps each delivery's payload until the delivery is over. Encryption gives other bytes every time, and an interrupted delivery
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

    /** A payload has its digest in its name, so it is hashed once, and two tries can never write the same file. */
    Payload payloadFor(Step step, StoredBlob content, Payload.Wrapping wrapping) throws IOException {
        if (wrapping.endings().isEmpty()) {
            return new Payload(store.blobs().materialize(content.blob()), content.bytes(), content.sha256());
        }
        // A payload for a key that has been replaced must not go out.
        String stem = step.attemptId() + "."
                + (wrapping.pgpKeys() == null ? "plain" : wrapping.pgpKeys().partnerId()) + wrapping.endings() + "-";
        for (Path kept : starting(stem)) {
            return new Payload(
                    kept, Files.size(kept), String.valueOf(kept.getFileName()).substring(stem.length()));
        }
        store.requireSpace();
        Payload payload = Payload.pack(
                () -> store.blobs().open(content.blob()),
                wrapping,
                store.scratch().resolve(UUID.randomUUID().toString()),
                clock);
        return new Payload(
                Files.move(payload.file(), folder.resolve(stem + payload.sha256()), StandardCopyOption.ATOMIC_MOVE),
                payload.bytes(),
                payload.sha256());
    }

    void remove(Step step) throws IOException {
        for (Path file : starting(step.attemptId() + ".")) {
            Files.deleteIfExists(file);
        }
    }

    /** Removes what steps left that have ended without getting through. */
    public void tidy(Ledger ledger) {
        try (Stream<Path> files = Files.list(folder)) {
            List<Path> found = files.toList();
            Set<String> wanted = ledger.read(tx -> tx.steps().attemptsUnderWay());
            for (Path file : found) {
                if (!wanted.contains(String.valueOf(file.getFileName()).split("\\.", -1)[0])) {
                    Files.deleteIfExists(file);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<Path> starting(String prefix) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> String.valueOf(file.getFileName()).startsWith(prefix))
                    .sorted()
                    .toList();
        }
    }
}
