package io.batchgate.transfer.endpoint;

import static io.batchgate.transfer.testing.EndpointConformance.random;
import static io.batchgate.transfer.testing.EndpointConformance.sha256;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.batchgate.transfer.Throttle;
import io.batchgate.transfer.testing.FaultyProxy;
import io.batchgate.transfer.testing.OpenSsh;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class AtomicUploadTest {
    @TempDir
    Path local;

    @TempDir
    Path remote;

    @Test
    void arrivesWholeOverALineThatKeepsBeingCut() throws IOException {
        byte[] content = random(24 << 20);
        Path file = Files.write(local.resolve("file"), content);
        List<Long> starts = new ArrayList<>();
        try (OpenSsh server = OpenSsh.start();
                FaultyProxy line = new FaultyProxy(server.port()).cutAfter(7 << 20)) {
            Path arrived = server.inbox().resolve("day/file");
            while (!Files.exists(arrived) && starts.size() < 10) {
                List<Long> progress = new ArrayList<>();
                try (Endpoint endpoint = Endpoints.open(server.settings(line.port()))) {
                    AtomicUpload.put(
                            endpoint,
                            new DigestedFile(file, sha256(content), 0),
                            "day/file",
                            Throttle.UNLIMITED,
                            progress::add);
                } catch (EndpointException e) {
                    assertThat(e).hasMessageContaining("was lost");
                    assertThat(arrived).doesNotExist();
                }
                starts.add(progress.get(0));
            }

            assertThat(starts).hasSizeGreaterThan(3).isSorted().doesNotHaveDuplicates();
            assertThat(Files.mismatch(arrived, file)).isEqualTo(-1);
            assertThat(arrived.getParent().toFile().list()).containsExactly("file");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {400_000, 900_000})
    void startsAgainWhenWhatIsThereIsNoPrefix(int size) throws IOException {
        byte[] content = random(500_000);
        Files.write(remote.resolve(TemporaryName.of("file", sha256(content))), new byte[size]);

        put(content, sha256(content), "file");

        assertThat(remote.resolve("file")).hasBinaryContent(content);
    }

    @Test
    void afterATakeoverTheEarlierSenderCannotReachWhatIsDelivered() throws IOException {
        byte[] content = random(500_000);
        Files.createFile(remote.resolve(TemporaryName.of("file.ok", "left by an interruption")));
        try (OutputStream frozen = Files.newOutputStream(
                remote.resolve(TemporaryName.of("file", sha256(content))),
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND)) {
            frozen.write(content, 0, 400_000);
            UploadSource source = new DigestedFile(Files.write(local.resolve("file"), content), sha256(content), 1);
            AtomicUpload.put(Endpoints.local(remote), source, "file", Throttle.UNLIMITED, sent -> {});
            frozen.write(content, 400_000, 100_000);
        }

        assertThat(remote.resolve("file")).hasBinaryContent(content);
        assertThat(remote.toFile().list()).containsExactly("file");
    }

    @Test
    void deliversNothingThatLacksItsDigest() {
        assertThatThrownBy(() -> put(random(10), sha256(random(11)), "file")).hasMessageContaining("digest");

        assertThat(remote).isEmptyDirectory();
    }

    @Test
    void leavesTheTemporaryFilesOfOtherPathsAndTakesTheLongestName() throws IOException {
        String name = "账".repeat(84);
        Path other = Files.createFile(remote.resolve(TemporaryName.of(name + "2", "")));

        put(new byte[0], sha256(new byte[0]), name + "1");

        assertThat(other).exists();
        assertThat(remote.resolve(name + "1")).isEmptyFile();
    }

    private void put(byte[] content, String sha256, String path) throws IOException {
        AtomicUpload.put(
                Endpoints.local(remote),
                new DigestedFile(Files.write(local.resolve("file"), content), sha256, 0),
                path,
                Throttle.UNLIMITED,
                sent -> {});
    }
}
