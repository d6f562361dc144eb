package io.batchgate.transfer.pgp;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.Random;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AesCfbTest {
    @ParameterizedTest
    @CsvSource({"16, 0", "16, 1", "24, 16", "32, 17", "32, 8191", "32, 8192", "32, 8193", "16, 100000"})
    void agreesWithTheJdk(int keyLength, int length) throws Exception {
        Random random = new Random(length);
        byte[] key = new byte[keyLength];
        byte[] plain = new byte[length];
        random.nextBytes(key);
        random.nextBytes(plain);
        Cipher reference = Cipher.getInstance("AES/CFB/NoPadding");
        reference.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new IvParameterSpec(new byte[16]));
        byte[] expected = reference.doFinal(plain);

        ByteArrayOutputStream encrypted = new ByteArrayOutputStream();
        try (OutputStream stream = AesCfb.encrypt(key, encrypted)) {
            stream.write(plain, 0, length / 3);
            stream.write(plain, length / 3, length - length / 3);
        }
        assertThat(encrypted.toByteArray()).isEqualTo(expected);
        assertThat(AesCfb.decrypt(key, new ByteArrayInputStream(expected))).hasBinaryContent(plain);
    }
}
