package io.batchgate.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.input.BrokenInputStream;
import org.junit.jupiter.api.Test;

class GzipTest {
    @Test
    void readsEveryMember() throws IOException {
        assertThat(unwrap(Bytes.concat(gzip("one "), gzip("two")))).isEqualTo("one two");
    }

    @Test
    void refusesAnArchiveThatIsCutAnywhereInsideAMember() throws IOException {
        byte[] first = gzip("one ");
        byte[] archive = Bytes.concat(first, gzip("two"));
        for (int length = 0; length < archive.length; length++) {
            byte[] truncated = Arrays.copyOf(archive, length);
            if (length != first.length) {
                assertThatThrownBy(() -> unwrap(truncated)).isInstanceOf(DamagedArchiveException.class);
            }
        }
    }

    @Test
    void refusesALaterMemberWithADamagedHeader() throws IOException {
        byte[] second = gzip("two");
        second[0] ^= 1;
        byte[] archive = Bytes.concat(gzip("one"), second);
        assertThatThrownBy(() -> unwrap(archive)).isInstanceOf(DamagedArchiveException.class);
    }

    @Test
    void doesNotBlameTheArchiveForTheDisk() {
        IOException fault = new IOException("disk");
        assertThatThrownBy(() -> Gzip.unwrap(new BrokenInputStream(() -> fault)))
                .isSameAs(fault);
    }

    private static String unwrap(byte[] archive) throws IOException {
        return new String(Gzip.unwrap(new ByteArrayInputStream(archive)).readAllBytes(), UTF_8);
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
