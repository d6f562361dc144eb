package io.batchgate.gateway.pipeline.checking;

import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.validator.control.DigestAlgorithm;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class DigestedContentTest {
    private static final List<DigestAlgorithm> ALGORITHMS = List.of(DigestAlgorithm.MD5, DigestAlgorithm.SM3);

    private final Random random = new Random(1);
    private final AtomicInteger opened = new AtomicInteger();

    @Test
    void theDigestsAreRightHoweverReadersSkipRepeatOrStop() throws IOException {
        for (int round = 0; round < 60; round++) {
            byte[] bytes = bytes(1 + random.nextInt(700_000));
            DigestedContent content = digested(bytes);
            for (int readers = random.nextInt(4); readers > 0; readers--) {
                try (InputStream input = content.open()) {
                    int start = random.nextBoolean() ? 0 : random.nextInt(bytes.length);
                    int end = start + 1 + random.nextInt(bytes.length - start);
                    input.skipNBytes(start);
                    assertThat(input.read()).isEqualTo(Byte.toUnsignedInt(bytes[start]));
                    assertThat(input.readNBytes(end - start - 1)).isEqualTo(Arrays.copyOfRange(bytes, start + 1, end));
                }
            }
            assertDigests(content, bytes);
        }
    }

    @Test
    void contentThatWasReadToItsEndIsNotReadAgain() throws IOException {
        byte[] bytes = bytes(600_000);
        DigestedContent content = digested(bytes);
        try (InputStream input = content.open()) {
            input.readAllBytes();
        }

        assertDigests(content, bytes);
        assertThat(opened).hasValue(1);
    }

    private byte[] bytes(int size) {
        byte[] bytes = new byte[size];
        random.nextBytes(bytes);
        return bytes;
    }

    private DigestedContent digested(byte[] bytes) {
        return new DigestedContent(
                new Submission.Bytes(
                        () -> {
                            opened.incrementAndGet();
                            return new ByteArrayInputStream(bytes);
                        },
                        bytes.length,
                        ""),
                ALGORITHMS);
    }

    private static void assertDigests(DigestedContent content, byte[] bytes) throws IOException {
        for (DigestAlgorithm algorithm : ALGORITHMS) {
            assertThat(content.finish(algorithm))
                    .isEqualTo(HexFormat.of().formatHex(algorithm.newDigest().digest(bytes)));
        }
    }
}
