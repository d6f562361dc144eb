package io.batchgate.transfer.pgp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.primitives.Bytes;
import io.batchgate.transfer.testing.GnuPg;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Instant;
import java.util.stream.Stream;
import org.bouncycastle.bcpg.AEADAlgorithmTags;
import org.bouncycastle.bcpg.SymmetricKeyAlgorithmTags;
import org.bouncycastle.openpgp.PGPEncryptedDataGenerator;
import org.bouncycastle.openpgp.PGPException;
import org.bouncycastle.openpgp.operator.PGPDataEncryptorBuilder;
import org.bouncycastle.openpgp.operator.bc.BcPGPDataEncryptorBuilder;
import org.bouncycastle.openpgp.operator.bc.BcPublicKeyKeyEncryptionMethodGenerator;

/** Makes and opens messages in memory. */
final class PgpMessages {
    static final byte[] PLAIN = "1|Ada|100.00\n2|Grace|7.50\n".repeat(40).getBytes(UTF_8);

    private PgpMessages() {}

    static byte[] open(byte[] sealed, OwnKeys keys, PartnerKey signer) throws IOException {
        return open(sealed, keys, signer, Clock.systemUTC());
    }

    static byte[] open(byte[] sealed, OwnKeys keys, PartnerKey signer, Clock clock) throws IOException {
        try (InputStream plain = Pgp.decrypt(new ByteArrayInputStream(sealed), keys, signer, clock)) {
            return plain.readAllBytes();
        }
    }

    static byte[] seal(byte[] plain, OwnKeys keys, PartnerKey recipient) throws IOException {
        return seal(plain, keys, recipient, Clock.systemUTC());
    }

    static byte[] seal(byte[] plain, OwnKeys keys, PartnerKey recipient, Clock clock) throws IOException {
        ByteArrayOutputStream sealed = new ByteArrayOutputStream();
        try (OutputStream stream = Pgp.encrypt(sealed, keys, recipient, clock)) {
            stream.write(plain);
        }
        return sealed.toByteArray();
    }

    /** Runs gpg with arguments that have no spaces in them. */
    static byte[] gpg(GnuPg gpg, byte[] input, String arguments) {
        return gpg.run(
                input,
                Splitter.on(' ').omitEmptyStrings().splitToList(arguments).toArray(String[]::new));
    }

    static OwnKeys own(GnuPg gpg, String... owners) {
        return OwnKeys.read(Stream.of(owners).map(gpg::secretKey).toList(), null);
    }

    static PartnerKey partner(GnuPg gpg, String... owners) throws IOException {
        byte[] joined = new byte[0];
        for (String owner : owners) {
            joined = Bytes.concat(joined, Files.readAllBytes(gpg.publicKey(owner)));
        }
        return PartnerKey.read(gpg.file(joined));
    }

    static PGPDataEncryptorBuilder aes() {
        return new BcPGPDataEncryptorBuilder(SymmetricKeyAlgorithmTags.AES_256).setWithIntegrityPacket(true);
    }

    /** The format of GnuPG 2.3 and later, which 2.2 cannot write. */
    static PGPDataEncryptorBuilder ocb() {
        return aes().setWithAEAD(AEADAlgorithmTags.OCB, 8).setUseV5AEAD();
    }

    /** Encrypts packets just as they are. */
    static byte[] encrypt(byte[] packets, PartnerKey recipient, PGPDataEncryptorBuilder cipher)
            throws IOException, PGPException {
        PGPEncryptedDataGenerator generator = new PGPEncryptedDataGenerator(cipher);
        generator.addMethod(new BcPublicKeyKeyEncryptionMethodGenerator(
                recipient.recipients(Instant.now()).get(0).material()));
        ByteArrayOutputStream sealed = new ByteArrayOutputStream();
        try (OutputStream stream = generator.open(sealed, new byte[512])) {
            stream.write(packets);
        }
        return sealed.toByteArray();
    }
}
