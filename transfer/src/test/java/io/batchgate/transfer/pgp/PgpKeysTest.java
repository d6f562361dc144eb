package io.batchgate.transfer.pgp;

import static io.batchgate.transfer.pgp.PgpMessages.PLAIN;
import static io.batchgate.transfer.pgp.PgpMessages.gpg;
import static io.batchgate.transfer.pgp.PgpMessages.open;
import static io.batchgate.transfer.pgp.PgpMessages.own;
import static io.batchgate.transfer.pgp.PgpMessages.partner;
import static io.batchgate.transfer.pgp.PgpMessages.seal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PgpKeysTest extends WithGnuPgKeys {
    private static final String IN_2020 = "--faked-system-time 20200101T000000! ";

    @ParameterizedTest
    @CsvSource({"rsa2048, rsa2048", "ed25519, cv25519", "nistp384, nistp384", "brainpoolP256r1, brainpoolP256r1"})
    void worksWithBinaryKeysThatSignBySubkeyAndKeepThePrimaryOffline(String signing, String encrypting)
            throws IOException {
        run("--quick-generate-key " + signing + "@example.com " + signing + " cert never");
        String key = gpg.fingerprint(signing);
        run("--quick-add-key " + key + " " + signing + (signing.matches("rsa.*|ed.*") ? "" : "/ecdsa") + " sign");
        run("--quick-add-key " + key + " " + encrypting + " encr");
        OwnKeys secret = OwnKeys.read(List.of(gpg.file(run("--export-secret-subkeys " + key))), null);
        PartnerKey certificate = PartnerKey.read(gpg.file(run("--export " + key)));

        assertThat(open(gpg.encrypt(PLAIN, signing, signing), secret, certificate))
                .isEqualTo(PLAIN);
        assertThat(gpg.decrypt(seal(PLAIN, secret, certificate), signing)).isEqualTo(PLAIN);
    }

    @Test
    void duringOurRotationTheFirstKeySignsAndBothDecrypt() throws IOException {
        OwnKeys both = own(gpg, "other", "hq");
        assertThat(open(gpg.encrypt(PLAIN, "hq", "sub"), both, sub)).isEqualTo(PLAIN);
        assertThat(open(gpg.encrypt(PLAIN, "other", "sub"), both, sub)).isEqualTo(PLAIN);
        assertThat(open(gpg(gpg, PLAIN, "-se -R hq@ -u sub@"), both, sub)).isEqualTo(PLAIN);
        assertThat(gpg.decrypt(seal(PLAIN, both, sub), "other")).isEqualTo(PLAIN);
    }

    @Test
    void duringAPartnersRotationEitherKeySignsAndDecrypts() throws IOException {
        PartnerKey both = partner(gpg, "sub", "other");
        byte[] sealed = seal(PLAIN, hq, both);
        for (String owner : List.of("sub", "other")) {
            assertThat(open(gpg.encrypt(PLAIN, "hq", owner), hq, both)).isEqualTo(PLAIN);
            assertThat(open(sealed, own(gpg, owner), partner(gpg, "hq"))).isEqualTo(PLAIN);
        }
    }

    @Test
    void needsTheRightPassphrase() throws IOException {
        run("--passphrase sesame --quick-generate-key locked@example.com future-default default never");
        List<Path> files = List.of(gpg.file(run("--passphrase sesame --export-secret-keys locked@")));
        assertThat(open(gpg.encrypt(PLAIN, "locked", "sub"), OwnKeys.read(files, "sesame"), sub))
                .isEqualTo(PLAIN);
        assertThatThrownBy(() -> OwnKeys.read(files, null)).hasMessageContaining("no passphrase is set");
        assertThatThrownBy(() -> OwnKeys.read(files, "barley"))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessage("the passphrase does not unlock " + files.get(0));
        assertThat(OwnKeys.read(List.of(gpg.secretKey("hq")), "unneeded").expiry())
                .isEmpty();
    }

    @Test
    void explainsTheWrongKindOfFile() {
        assertThatThrownBy(() -> PartnerKey.read(Path.of("absent.asc")))
                .hasMessage("the file absent.asc does not exist");
        assertThatThrownBy(() -> PartnerKey.read(gpg.secretKey("hq"))).hasMessageContaining("holds a secret key");
        assertThatThrownBy(() -> OwnKeys.read(List.of(gpg.publicKey("hq")), null))
                .hasMessageContaining("holds a public key");
        for (byte[] content : List.of(PLAIN, new byte[0], gpg.encrypt(PLAIN, "hq", null))) {
            assertThatThrownBy(() -> PartnerKey.read(gpg.file(content)))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("is not an OpenPGP key");
        }
    }

    @Test
    void namesAnExpiredKeyUntilItIsExtended() throws IOException {
        run(IN_2020 + "--quick-generate-key old@example.com future-default default 10d");
        byte[] sealed = gpg(gpg, PLAIN, IN_2020 + "-se -r old@ -u old@");
        OwnKeys secret = own(gpg, "old");
        PartnerKey old = partner(gpg, "old");
        Instant expiry = Instant.parse("2020-01-11T00:00:00Z");
        String named = gpg.fingerprint("old") + " (old@example.com) expired on " + expiry;

        assertThat(List.of(secret.expiry(), old.expiry())).containsOnly(Optional.of(expiry));
        assertThat(open(sealed, secret, old, Clock.fixed(expiry.minusSeconds(1), ZoneOffset.UTC)))
                .isEqualTo(PLAIN);
        assertThatThrownBy(() -> open(sealed, secret, old))
                .isInstanceOf(PgpRejection.class)
                .hasMessageContaining(named);
        assertThatThrownBy(() -> seal(PLAIN, hq, old))
                .isInstanceOf(PgpKeyException.class)
                .hasMessageContaining(named);
        assertThatThrownBy(() -> seal(PLAIN, secret, sub))
                .isInstanceOf(PgpKeyException.class)
                .hasMessageContaining(named);

        PartnerKey rotated = partner(gpg, "old", "sub");
        assertThat(rotated.expiry()).isEmpty();
        assertThat(rotated.recipients(Instant.now())).hasSize(1);

        run("--quick-set-expire " + gpg.fingerprint("old") + " never");
        assertThat(open(sealed, secret, partner(gpg, "old"))).isEqualTo(PLAIN);
    }

    @Test
    void passesOverANewerSubkeyThatHasExpired() throws IOException {
        run(IN_2020 + "--quick-generate-key layered@example.com future-default default never");
        run("--faked-system-time 20210101T000000! --quick-add-key " + gpg.fingerprint("layered") + " cv25519 encr 1d");
        assertThat(partner(gpg, "layered").recipients(Instant.now()))
                .extracting(PgpKey::created)
                .containsExactly(Instant.parse("2020-01-01T00:00:00Z"));
    }

    @Test
    void refusesARevokedKey() throws IOException {
        gpg.generate("lost");
        byte[] sealed = gpg.encrypt(PLAIN, "hq", "lost");
        gpg.revoke("lost");
        PartnerKey lost = partner(gpg, "lost");
        assertThatThrownBy(() -> open(sealed, hq, lost)).hasMessageContaining("has been revoked");
        assertThatThrownBy(() -> seal(PLAIN, hq, lost)).hasMessageContaining("has been revoked");
    }

    @ParameterizedTest
    @CsvSource({"rsa2048, SHA1, weak hash", "rsa1024, SHA256, too weak"})
    void refusesWeakSignatures(String algorithm, String hash, String message) throws IOException {
        run("--quick-generate-key " + hash + "@example.com " + algorithm + " sign never");
        byte[] sealed = gpg(gpg, PLAIN, "-se -r hq@ -u " + hash + "@ --digest-algo " + hash);
        PartnerKey signer = partner(gpg, hash);
        assertThatThrownBy(() -> open(sealed, hq, signer)).hasMessageContaining(message);
        assertThatThrownBy(() -> seal(PLAIN, hq, signer)).hasMessageContaining("no subkey for encryption");
    }

    private static byte[] run(String arguments) {
        return gpg(gpg, new byte[0], arguments);
    }
}
