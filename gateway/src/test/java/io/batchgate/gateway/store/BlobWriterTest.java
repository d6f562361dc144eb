package io.batchgate.gateway.store;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import io.batchgate.gateway.testing.ClearValues;
import io.batchgate.gateway.testing.StoreKind;
import io.batchgate.validator.keys.Scratch;
import io.batchgate.validator.keys.ScratchBuffer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlobWriterTest {
    private static final Encryption ENCRYPTION = new Encryption(Keyring.of(List.of(StoreKind.newKey())), false);

    /** Whatever is written over whatever was there, the result is the file that a file system would have. */
    @Property(seed = "3", tries = 200)
    void matchesAPlainArray(
            @ForAll boolean derived,
            @ForAll @IntRange(max = 40) int inherited,
            @ForAll @Size(max = 6) List<@IntRange(max = 60) Integer> offsets,
            @ForAll long seed)
            throws IOException {
        compare(Encryption.NONE, 1, derived, inherited, offsets, seed);
    }

    /** An eighth of a slot as the unit makes writes end at a slot's edge, and another makes them miss it. */
    @Property(seed = "4", tries = 150)
    void matchesAPlainArrayWhenEncrypted(
            @ForAll boolean derived,
            @ForAll boolean aligned,
            @ForAll @IntRange(max = 40) int inherited,
            @ForAll @Size(max = 6) List<@IntRange(max = 60) Integer> offsets,
            @ForAll long seed)
            throws IOException {
        compare(ENCRYPTION, aligned ? SlotFile.CAPACITY / 8 : 1999, derived, inherited, offsets, seed);
    }

    /** A kill can cut the file anywhere. */
    @Property(seed = "5", tries = 40)
    void anEncryptedFileThatWasCutOffResumesFromWhatIsLeft(
            @ForAll @IntRange(max = 120_000) int written, @ForAll @IntRange(max = 40_000) int lost) throws IOException {
        Path data = Files.createTempDirectory("batchgate-test");
        try {
            Store store = storeIn(data, ENCRYPTION);
            byte[] content = "Wilhelmina".repeat(12_000).getBytes(US_ASCII);
            Blob blob = store.newBlob();
            try (BlobWriter writer = store.spool().create(blob)) {
                writer.write(0, content, 0, written);
            }
            try (FileChannel file =
                    FileChannel.open(data.resolve("store").resolve(blob.name()), StandardOpenOption.WRITE)) {
                file.truncate(Math.max(0, file.size() - lost));
            }
            assertThat(ClearValues.find("Wilhelmina", data)).isEmpty();

            int kept = (int) store.spool().trim(blob, written);
            assertThat(kept).isBetween(written - lost - (lost == 0 ? 0 : StreamCipher.SEGMENT), written);
            try (BlobWriter writer = store.spool().resume(blob, kept)) {
                writer.write(kept, content, kept, content.length - kept);
                assertThat(contentOf(store, writer.finish().blob())).isEqualTo(content);
            }
        } finally {
            PathUtils.deleteDirectory(data);
        }
    }

    /** After a power cut, a file's length can cover a part of a page that was not written. */
    @ParameterizedTest
    @CsvSource({"8416000, 8417280, 8416000", "4096, 8192, 4096", "8999990, 9000000, 8999990", "513, 1000, 9000000"})
    void anUploadIsTrustedOnlyUpToZerosThatAPowerCutMayHaveLeft(int from, int to, long trusted, @TempDir Path data)
            throws IOException {
        Store store = storeIn(data, Encryption.NONE);
        byte[] content = "Wilhelmina".repeat(900_000).getBytes(US_ASCII);
        Arrays.fill(content, from, to, (byte) 0);
        Blob blob = store.newBlob();
        try (BlobWriter writer = store.spool().create(blob)) {
            writer.appender().write(content);
        }

        assertThat(store.spool().survivingSize(blob, content.length)).isEqualTo(trusted);
    }

    @Test
    void anEncryptedUploadIsTrustedOnlyAsFarAsATakeoverCanCopyIt(@TempDir Path data) throws IOException {
        Store store = storeIn(data, ENCRYPTION);
        Blob blob = store.newBlob();
        try (BlobWriter writer = store.spool().create(blob)) {
            writer.appender().write(new byte[20_000_000]);
        }
        try (FileChannel file =
                FileChannel.open(new LocalBlobStore(data.resolve("store")).pathOf(blob), StandardOpenOption.WRITE)) {
            file.write(ByteBuffer.allocate(4096), 15_000_000);
        }
        long length = store.spool().size(blob);

        assertThat(store.spool().survivingSize(blob, length))
                .isBetween(14_000_000L, 15_000_000L)
                .isEqualTo(store.spool().copyStart(blob, store.newBlob(), length));
    }

    @Test
    void aChangedCutSwappedOrUnencryptedFileIsDamaged(@TempDir Path data) throws IOException {
        Store store = storeIn(data, ENCRYPTION);
        Blob blob = store.put(store.newBlob(), new ByteArrayInputStream(new byte[40_000]))
                .blob();
        Blob other = store.put(store.newBlob(), new ByteArrayInputStream(new byte[40_000]))
                .blob();
        Path file = data.resolve("store").resolve(blob.name());
        byte[] good = Files.readAllBytes(file);
        List<byte[]> damaged = new ArrayList<>(
                List.of(Files.readAllBytes(data.resolve("store").resolve(other.name())), new byte[40_000]));
        for (int place : List.of(0, 7, 8, 16, 20, 60, EncryptionHeader.BYTES + StreamCipher.SEGMENT, good.length - 1)) {
            byte[] changed = good.clone();
            changed[place] ^= 1;
            damaged.add(changed);
            damaged.add(Arrays.copyOf(good, place));
        }
        for (byte[] bytes : damaged) {
            Files.write(file, bytes);
            assertThatThrownBy(() -> {
                        try (InputStream content = store.blobs().open(blob)) {
                            content.readAllBytes();
                        }
                    })
                    .isInstanceOf(DamagedBlobException.class);
        }
    }

    @Test
    void scratchFilesAreReadBackAndAreEncryptedWithTheStore(@TempDir Path data) throws IOException {
        byte[] content = "Wilhelmina".repeat(5000).getBytes(US_ASCII);
        Scratch scratch = storeIn(data, ENCRYPTION).scratch();
        try (ScratchBuffer buffer = new ScratchBuffer(scratch)) {
            buffer.rewrite().write(new byte[70_000]);
            buffer.rewrite().write(content);
            assertThat(buffer.open()).hasBinaryContent(content);
        }
        assertThat(new String(scratch.ciphers().get().encrypt(content, 0), US_ASCII))
                .doesNotContain("Wilhelmina");
    }

    private static void compare(
            Encryption encryption, int unit, boolean derived, int units, List<Integer> offsets, long seed)
            throws IOException {
        Path data = Files.createTempDirectory("batchgate-test");
        try {
            Store store = storeIn(data, encryption);
            Random random = new Random(seed);
            byte[] before = new byte[units * unit];
            random.nextBytes(before);
            Blob original = store.newBlob();
            try (BlobWriter first = store.spool().create(original)) {
                first.appender().write(before);
                if (derived) {
                    first.finish();
                }
            }
            byte[] model = Arrays.copyOf(before, 100 * unit);
            BitSet present = new BitSet();
            present.set(0, before.length);
            try (BlobWriter writer = derived
                    ? store.spool().derive(store.newBlob(), original)
                    : store.spool().resume(original, before.length)) {
                for (int offset : offsets) {
                    if (random.nextInt(5) == 0 && offset * unit < present.nextClearBit(0)) {
                        writer.setSize((long) offset * unit);
                        present.clear(offset * unit, model.length);
                    }
                    byte[] bytes = new byte[(1 + random.nextInt(30)) * unit];
                    random.nextBytes(bytes);
                    writer.write((long) offset * unit, bytes, 0, bytes.length);
                    System.arraycopy(bytes, 0, model, offset * unit, bytes.length);
                    present.set(offset * unit, offset * unit + bytes.length);
                }
                if (present.nextClearBit(0) < present.length()) {
                    assertThatThrownBy(writer::finish).hasMessageContaining("has a gap");
                } else {
                    byte[] expected = Arrays.copyOf(model, present.length());
                    StoredBlob stored = writer.finish();
                    assertThat(contentOf(store, stored.blob())).isEqualTo(expected);
                    assertThat(stored.sha256())
                            .isEqualTo(Hashing.sha256().hashBytes(expected).toString());
                }
            }
            if (derived) {
                assertThat(contentOf(store, original)).isEqualTo(before);
            }
        } finally {
            PathUtils.deleteDirectory(data);
        }
    }

    private static byte[] contentOf(Store store, Blob blob) throws IOException {
        try (InputStream content = store.blobs().open(blob)) {
            return content.readAllBytes();
        }
    }

    private static Store storeIn(Path data, Encryption encryption) throws IOException {
        return new Store(
                data, new StoreBackend(LocalBlobStore.in(data), encryption), "test", () -> 0, Clock.systemUTC());
    }
}
