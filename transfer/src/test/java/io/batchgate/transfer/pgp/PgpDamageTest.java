package io.batchgate.transfer.pgp;

import static io.batchgate.transfer.pgp.PgpMessages.PLAIN;
import static io.batchgate.transfer.pgp.PgpMessages.gpg;
import static org.assertj.core.api.Assertions.assertThat;

import io.batchgate.transfer.testing.GnuPg;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.BeforeContainer;

/** Whatever is done to a message, it is rejected or gives the plaintext that was signed. */
class PgpDamageTest {
    private static OwnKeys hq;
    private static PartnerKey us;
    private static PartnerKey sub;
    private static List<byte[]> messages;
    private static List<byte[]> signed;

    @BeforeContainer
    static void makeMessages() throws Exception {
        try (GnuPg gpg = new GnuPg()) {
            List.of("hq", "sub").forEach(gpg::generate);
            hq = PgpMessages.own(gpg, "hq");
            us = PgpMessages.partner(gpg, "hq");
            sub = PgpMessages.partner(gpg, "sub");
            signed = List.of(
                    gpg(gpg, PLAIN, "-s -u sub@"),
                    gpg(gpg, PLAIN, "-z 0 -s -u sub@"),
                    gpg(gpg, PLAIN, "--compress-algo bzip2 -s -u sub@"));
            messages = List.of(
                    gpg.encrypt(PLAIN, "hq", "sub"),
                    gpg(gpg, PLAIN, "--armor -se -r hq@ -u sub@"),
                    gpg.encrypt(signed.get(0), "hq", null),
                    PgpMessages.seal(PLAIN, PgpMessages.own(gpg, "sub"), us),
                    PgpMessages.encrypt(signed.get(1), us, PgpMessages.ocb()));
        }
        for (byte[] undamaged : messages) {
            assertThat(PgpMessages.open(undamaged, hq, sub)).isEqualTo(PLAIN);
        }
    }

    @Property(seed = "1", tries = 1500)
    void whenTheMessageIsDamaged(@ForAll Random random) throws IOException {
        assertRejectedOrIntact(damageOneOf(messages, random));
    }

    /** Anyone can encrypt to us, so what is inside is no more to be trusted. */
    @Property(seed = "2", tries = 700)
    void whenWhatWasEncryptedIsDamaged(@ForAll Random random) throws Exception {
        assertRejectedOrIntact(PgpMessages.encrypt(damageOneOf(signed, random), us, PgpMessages.aes()));
    }

    private static byte[] damageOneOf(List<byte[]> originals, Random random) {
        byte[] bytes = originals.get(random.nextInt(originals.size())).clone();
        int position = random.nextInt(bytes.length);
        if (random.nextInt(3) == 0) {
            return Arrays.copyOf(bytes, position);
        }
        bytes[position] ^= (byte) random.nextInt(1, 256);
        return bytes;
    }

    private static void assertRejectedOrIntact(byte[] sealed) throws IOException {
        try {
            assertThat(PgpMessages.open(sealed, hq, sub)).isEqualTo(PLAIN);
        } catch (PgpRejection rejection) {
            assertThat(rejection).hasMessageContaining("; ");
        }
    }
}
