package io.batchgate.transfer.pgp;

import static io.batchgate.transfer.pgp.PgpMessages.PLAIN;
import static io.batchgate.transfer.pgp.PgpMessages.gpg;
import static io.batchgate.transfer.pgp.PgpMessages.open;
import static io.batchgate.transfer.pgp.PgpMessages.partner;
import static io.batchgate.transfer.pgp.PgpMessages.seal;
import static io.batchgate.transfer.pgp.PgpRejection.Kind.ENCRYPTION;
import static io.batchgate.transfer.pgp.PgpRejection.Kind.SIGNATURE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.apache.commons.io.input.BrokenInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PgpTest extends WithGnuPgKeys {

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 15, 16, 17, 8191, 8192, 8193, 65_529, 65_530, 65_536, 5_000_001})
    void exchangesFilesOfAnySizeWithGnuPg(int size) throws IOException {
        byte[] plain = new byte[size];
        new Random(size).nextBytes(plain);
        assertThat(open(gpg.encrypt(plain, "hq", "sub"), hq, sub)).isEqualTo(plain);
        assertThat(gpg.decrypt(seal(plain, hq, sub), "hq")).isEqualTo(plain);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--armor",
                "-z 0",
                "--compress-algo zip",
                "--compress-algo bzip2",
                "--throw-keyids -r other@",
                "--cipher-algo AES128 --digest-algo SHA256",
                "--cipher-algo AES192",
                "--cipher-algo CAMELLIA256",
                "-u other@",
                "--symmetric --passphrase also --s2k-count 65536"
            })
    void opensWhatGnuPgWrites(String options) throws IOException {
        assertThat(open(gpg(gpg, PLAIN, options + " -se -r hq@ -u sub@"), hq, sub))
                .isEqualTo(PLAIN);
    }

    @Test
    void textModeArrivesWithTheLineEndsThatWereSigned() throws IOException {
        byte[] sealed = gpg(gpg, "a \nb\n".getBytes(UTF_8), "--textmode -se -r hq@ -u sub@");
        assertThat(open(sealed, hq, sub)).asString(UTF_8).isEqualTo("a \r\nb\r\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "--armor", "-z 0"})
    void opensAFileThatWasSignedAndThenEncrypted(String options) throws IOException {
        byte[] signed = gpg(gpg, PLAIN, options + " -s -u sub@");
        assertThat(open(gpg.encrypt(signed, "hq", null), hq, sub)).isEqualTo(PLAIN);
    }

    @Test
    void opensOcb() throws Exception {
        byte[] sealed = PgpMessages.encrypt(gpg(gpg, PLAIN, "-z 0 -s -u sub@"), partner(gpg, "hq"), PgpMessages.ocb());
        assertThat(open(sealed, hq, sub)).isEqualTo(PLAIN);
    }

    @ParameterizedTest
    @CsvSource({
        "-s -u sub@, ENCRYPTION, not encrypted",
        "-a -s -u sub@, ENCRYPTION, not encrypted",
        "--clearsign -u sub@, ENCRYPTION, not encrypted",
        "-se -r other@ -u sub@, ENCRYPTION, encrypted to another key",
        "-se -R other@ -u sub@, ENCRYPTION, another key (hidden)",
        "-sc --passphrase word --s2k-count 65536 -u sub@, ENCRYPTION, passphrase only",
        "--rfc2440 --cipher-algo AES256 -se -r hq@ -u sub@, ENCRYPTION, without integrity protection",
        "-e -r hq@, SIGNATURE, not signed",
        "-se -r hq@ -u other@, SIGNATURE, signed by another key",
        "-se -r hq@ -u sub@ --sig-notation !a@example.com=b, SIGNATURE, critical notation"
    })
    void tellsTheSenderWhatIsWrong(String arguments, PgpRejection.Kind kind, String message) {
        assertRejected(gpg(gpg, PLAIN, arguments), kind, message);
    }

    @Test
    void rejectsPlainAndEmptyFiles() {
        assertRejected(PLAIN, ENCRYPTION, "not encrypted");
        assertRejected(new byte[0], ENCRYPTION, "not encrypted");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-z 0", "-z 6", "--armor"})
    void rejectsAlteredCutAndExtendedFiles(String options) {
        byte[] sealed = gpg(gpg, PLAIN, options + " -se -r hq@ -u sub@");
        assertRejected(Arrays.copyOf(sealed, sealed.length - 60), ENCRYPTION, "incomplete or altered");
        assertRejected(Bytes.concat(sealed, new byte[] {'x'}), ENCRYPTION, "data after");
        assertRejected(Bytes.concat(sealed, sealed), ENCRYPTION, "data after");
        sealed[sealed.length / 2] ^= 1;
        assertRejected(sealed, ENCRYPTION, "incomplete or altered");
    }

    @Test
    void rejectsContentThatTheSignatureDoesNotCover() throws Exception {
        PartnerKey us = partner(gpg, "hq");
        byte[] signed = gpg(gpg, PLAIN, "-z 0 -s -u sub@");
        byte[] added = Bytes.concat(signed, gpg(gpg, PLAIN, "-z 0 --store"));
        assertRejected(PgpMessages.encrypt(added, us, PgpMessages.aes()), ENCRYPTION, "data after");
        signed[signed.length / 2] ^= 1;
        assertRejected(PgpMessages.encrypt(signed, us, PgpMessages.aes()), SIGNATURE, "does not match");
    }

    @Test
    void rejectsEndlessFillerThatGivesNoPlaintext() throws Exception {
        byte[] markers = "\u00ca\u0003PGP".repeat(1_000_000).getBytes(StandardCharsets.ISO_8859_1);
        byte[] packets = Bytes.concat(markers, gpg(gpg, PLAIN, "-s -u sub@"));
        assertRejected(PgpMessages.encrypt(packets, partner(gpg, "hq"), PgpMessages.aes()), ENCRYPTION, "altered");
    }

    @Test
    void rejectsASignatureThatClaimsToBeGigabytesLong() throws Exception {
        byte[] signed = gpg(gpg, PLAIN, "-z 0 -s -u sub@");
        byte[] untilSignature = Arrays.copyOf(signed, Bytes.indexOf(signed, PLAIN) + PLAIN.length);
        for (String signature : List.of("c20806001b087ffffff0", "c20e040016080008ff7ffffff0020000")) {
            byte[] packets = Bytes.concat(untilSignature, HexFormat.of().parseHex(signature));
            assertRejected(PgpMessages.encrypt(packets, partner(gpg, "hq"), PgpMessages.aes()), ENCRYPTION, "altered");
        }
    }

    @Test
    void rejectsAnExpiredSignature() {
        byte[] sealed = gpg(gpg, PLAIN, "--default-sig-expire 1d -se -r hq@ -u sub@");
        assertThatThrownBy(() -> open(sealed, hq, sub, Clock.offset(Clock.systemUTC(), Duration.ofDays(2))))
                .hasMessageContaining("the signature expired on");
    }

    @Test
    void neverReachesTheEndAfterARejection() throws IOException {
        byte[] sealed = gpg(gpg, PLAIN, "-z 0 -se -r hq@ -u sub@");
        sealed[sealed.length - 1] ^= 1;
        InputStream plain = Pgp.decrypt(new ByteArrayInputStream(sealed), hq, sub, Clock.systemUTC());
        assertThatThrownBy(plain::readAllBytes).isInstanceOf(PgpRejection.class);
        assertThatThrownBy(plain::read).isInstanceOf(PgpRejection.class);
    }

    @Test
    void passesOnAFaultOfTheStreamUnderneath() {
        byte[] sealed = gpg(gpg, PLAIN, "-z 0 -se -r hq@ -u sub@");
        IOException fault = new EOFException("the line dropped");
        for (int length : new int[] {0, 70, 120, 600, sealed.length}) {
            InputStream failing = new SequenceInputStream(
                    new ByteArrayInputStream(sealed, 0, length), new BrokenInputStream(() -> fault));
            assertThatThrownBy(() ->
                            Pgp.decrypt(failing, hq, sub, Clock.systemUTC()).readAllBytes())
                    .isSameAs(fault);
        }
    }

    @Test
    void sealsWithAes256AndNoCompressionAndLeavesTheTargetOpen() throws IOException {
        Path file = gpg.file(new byte[0]);
        try (OutputStream target = Files.newOutputStream(file)) {
            Pgp.encrypt(target, hq, sub, Clock.systemUTC()).close();
            assertThat(gpg(gpg, Files.readAllBytes(file), "--status-fd 1 --list-packets"))
                    .asString(UTF_8)
                    .contains("mdc_method: 2", "DECRYPTION_INFO 2 9")
                    .doesNotContain("compressed");
            target.write(0);
        }
    }

    private static void assertRejected(byte[] sealed, PgpRejection.Kind kind, String message) {
        assertThatThrownBy(() -> open(sealed, hq, sub))
                .hasMessageContaining(message)
                .isInstanceOfSatisfying(
                        PgpRejection.class,
                        rejection -> assertThat(rejection.kind()).isEqualTo(kind));
    }
}
