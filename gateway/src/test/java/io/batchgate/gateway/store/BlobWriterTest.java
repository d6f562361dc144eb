package io.batchgate.gateway.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.apache.commons.io.file.PathUtils;

class BlobWriterTest {
    /** Whatever is written over whatever was there, the result is the file that a file system would have. */
    @Property(seed = "3", tries = 200)
    void matchesAPlainArray(
            @ForAll boolean derived,
            @ForAll @IntRange(max = 40) int inherited,
            @ForAll @Size(max = 6) List<@IntRange(max = 60) Integer> offsets,
            @ForAll long seed)
            throws IOException {
        Path data = Files.createTempDirectory("batchgate-test");
        try {
            Store store = new Store(data, "test", () -> 0, Clock.systemUTC());
            Random random = new Random(seed);
            byte[] before = new byte[inherited];
            random.nextBytes(before);
            Blob original = store.newBlob();
            try (BlobWriter first = store.spool().create(original)) {
                first.appender().write(before);
            }
            byte[] model = Arrays.copyOf(before, 100);
            BitSet present = new BitSet();
            present.set(0, inherited);
            try (BlobWriter writer = derived
                    ? store.spool().derive(store.newBlob(), original)
                    : store.spool().resume(original, inherited)) {
                for (int offset : offsets) {
                    byte[] bytes = new byte[1 + random.nextInt(30)];
                    random.nextBytes(bytes);
                    writer.write(offset, bytes, 0, bytes.length);
                    System.arraycopy(bytes, 0, model, offset, bytes.length);
                    present.set(offset, offset + bytes.length);
                }
                if (present.nextClearBit(0) < present.length()) {
                    assertThatThrownBy(writer::finish).hasMessageContaining("has a gap");
                } else {
                    byte[] expected = Arrays.copyOf(model, present.length());
                    StoredBlob stored = writer.finish();
                    assertThat(store.blobs().materialize(stored.blob())).hasBinaryContent(expected);
                    assertThat(stored.sha256())
                            .isEqualTo(Hashing.sha256().hashBytes(expected).toString());
                }
            }
            if (derived) {
                assertThat(store.blobs().materialize(original)).hasBinaryContent(before);
            }
        } finally {
            PathUtils.deleteDirectory(data);
        }
    }
}
