package io.batchgate.transfer.pgp;

import static java.util.Objects.requireNonNull;

import io.batchgate.message.InvalidValueException;
import io.batchgate.message.Message;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.bouncycastle.bcpg.SymmetricKeyAlgorithmTags;
import org.bouncycastle.openpgp.PGPException;
import org.bouncycastle.openpgp.PGPKeyPair;
import org.bouncycastle.openpgp.PGPKeyRing;
import org.bouncycastle.openpgp.PGPPrivateKey;
import org.bouncycastle.openpgp.PGPSecretKey;
import org.bouncycastle.openpgp.PGPSecretKeyRing;
import org.bouncycastle.openpgp.operator.bc.BcPBESecretKeyDecryptorBuilder;
import org.bouncycastle.openpgp.operator.bc.BcPGPDigestCalculatorProvider;
import org.jspecify.annotations.Nullable;

/** Our secret keys, unlocked. The first one signs, and any of them decrypts, even once expired. Immutable. */
public final class OwnKeys {
    private final List<PgpCertificate> certificates;
    private final Map<Long, PGPPrivateKey> secrets;

    private OwnKeys(List<PgpCertificate> certificates, Map<Long, PGPPrivateKey> secrets) {
        this.certificates = List.copyOf(certificates);
        this.secrets = Map.copyOf(secrets);
    }

    /**
     * An expired key reads, and is named as such when it should sign.
     *
     * @throws InvalidValueException with a message for whoever wrote the settings
     */
    public static OwnKeys read(List<Path> files, @Nullable String passphrase) {
        if (files.isEmpty()) {
            throw new InvalidValueException(Message.of("transfer.pgp.no-secret-key-file"));
        }
        List<PgpCertificate> certificates = new ArrayList<>();
        Map<Long, PGPPrivateKey> secrets = new HashMap<>();
        for (Path file : files) {
            for (PGPKeyRing ring : KeyFile.read(file)) {
                if (!(ring instanceof PGPSecretKeyRing secretRing)) {
                    throw new InvalidValueException(Message.of("transfer.pgp.expected-secret-key", file));
                }
                PgpCertificate certificate = KeyFile.certificate(file, ring);
                List<PgpKey> held = new ArrayList<>();
                for (PgpKey key : certificate.keys()) {
                    PGPSecretKey secret = secretRing.getSecretKey(key.material().getKeyID());
                    // A key that is kept offline, or on a card, is exported as a stub.
                    if (secret != null && !secret.isPrivateKeyEmpty()) {
                        secrets.put(secret.getKeyID(), unlock(file, secret, passphrase));
                        held.add(key);
                    }
                }
                certificates.add(new PgpCertificate(certificate.name(), held));
            }
        }
        return new OwnKeys(certificates, secrets);
    }

    /** When the first key can sign no more, or none can be encrypted to. Empty for never. */
    public Optional<Instant> expiry() {
        return PgpCertificate.expiry(certificates.subList(0, 1), certificates);
    }

    PgpKey signingKey(Instant now) throws PgpKeyException {
        PgpCertificate first = certificates.get(0);
        return first.choose(PgpKey.Use.SIGNING, now)
                .orElseThrow(() -> new PgpKeyException(
                        Message.of("transfer.pgp.no-signing-key", first.problem(PgpKey.Use.SIGNING, now))));
    }

    List<PgpKey> decryptionKeys() {
        return certificates.stream()
                .flatMap(certificate -> certificate.keysFor(PgpKey.Use.ENCRYPTION))
                .toList();
    }

    PGPKeyPair pair(PgpKey key) {
        return new PGPKeyPair(
                key.material(), requireNonNull(secrets.get(key.material().getKeyID())));
    }

    String name() {
        return certificates.get(0).name();
    }

    private static PGPPrivateKey unlock(Path file, PGPSecretKey secret, @Nullable String passphrase) {
        String given = Objects.requireNonNullElse(passphrase, "");
        boolean locked = secret.getKeyEncryptionAlgorithm() != SymmetricKeyAlgorithmTags.NULL;
        try {
            return secret.extractPrivateKey(
                    new BcPBESecretKeyDecryptorBuilder(new BcPGPDigestCalculatorProvider()).build(given.toCharArray()));
        } catch (PGPException | RuntimeException e) {
            if (!locked) {
                throw new InvalidValueException(Message.of("transfer.pgp.unreadable-secret-key", file), e);
            }
            throw new InvalidValueException(
                    given.isEmpty()
                            ? Message.of("transfer.pgp.passphrase-missing", file)
                            : Message.of("transfer.pgp.wrong-passphrase", file),
                    e);
        }
    }
}
