package io.batchgate.gateway.store;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.batchgate.gateway.testing.StoreKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.apache.commons.io.function.IORunnable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Watches the real syncs through Java's flight recorder. */
class InPlaceDestinationTest {
    private static final byte[] ROW = "1|12.50\n".getBytes(US_ASCII);

    @TempDir
    private Path data;

    private Store store;
    private Blob blob;

    @BeforeEach
    void openStore() throws IOException {
        store = new Store(data, "test", () -> 0, Clock.systemUTC());
        blob = store.newBlob();
    }

    @Test
    void withoutAPauseFinishingSyncsTheFileAndItsFolder() throws IOException {
        try (BlobWriter writer = store.spool().create(blob)) {
            writer.appender().write(ROW);
            assertThat(syncedBy(writer::finish)).containsExactly(file(), folder());
        }
    }

    @Test
    void pausesLeaveNothingToSyncForASmallFile() throws IOException {
        try (BlobWriter writer = store.spool().create(blob)) {
            assertThat(syncedBy(writer::idle)).containsExactly(folder());
            writer.appender().write(ROW);
            assertThat(syncedBy(writer::idle)).containsExactly(file());
            assertThat(syncedBy(writer::finish)).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aChangeAfterTheEarlySyncIsSyncedAtTheEnd(boolean cuts) throws IOException {
        try (BlobWriter writer = store.spool().create(blob)) {
            writer.appender().write(ROW);
            writer.idle();
            if (cuts) {
                writer.setSize(1);
            } else {
                writer.appender().write(ROW);
            }
            assertThat(syncedBy(writer::idle)).isEmpty();
            assertThat(syncedBy(writer::finish)).containsExactly(file());
        }
    }

    @Test
    void anEncryptedFileIsSyncedOnlyInItsFinalForm() throws IOException {
        Encryption encryption = new Encryption(Keyring.of(List.of(StoreKind.newKey())), false);
        Store encrypted = new Store(
                data, new StoreBackend(LocalBlobStore.in(data), encryption), "test", () -> 0, Clock.systemUTC());
        try (BlobWriter writer = encrypted.spool().create(blob)) {
            writer.appender().write(ROW);
            assertThat(syncedBy(writer::idle)).isEmpty();
            assertThat(syncedBy(writer::finish)).containsExactly(LocalBlobStore.draftOf(file()), folder());
        }
    }

    @Test
    void aSyncThatFailsInAPauseFailsTheFile() throws IOException {
        try (BlobWriter writer = store.spool().create(blob)) {
            Path away = Files.move(folder(), data.resolve("away"));
            writer.idle();
            Files.move(away, folder());
            writer.appender().write(ROW);
            assertThatThrownBy(writer::finish).hasRootCauseInstanceOf(NoSuchFileException.class);
        }
    }

    private Path file() {
        return LocalBlobStore.in(data).pathOf(blob);
    }

    private Path folder() {
        return requireNonNull(file().getParent());
    }

    private List<Path> syncedBy(IORunnable work) throws IOException {
        Path events = data.resolve("events.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("jdk.FileForce").withoutThreshold();
            recording.start();
            work.run();
            recording.stop();
            recording.dump(events);
        }
        return RecordingFile.readAllEvents(events).stream()
                .sorted(Comparator.comparing(RecordedEvent::getStartTime))
                .filter(event -> event.getEventType().getName().equals("jdk.FileForce"))
                .map(event -> Path.of(event.getString("path")))
                .filter(path -> path.startsWith(data))
                .toList();
    }
}
