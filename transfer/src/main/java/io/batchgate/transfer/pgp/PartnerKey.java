package io.batchgate.transfer.pgp;

import io.batchgate.message.InvalidValueException;
import io.batchgate.message.Message;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.openpgp.PGPKeyRing;
import org.bouncycastle.openpgp.PGPSecretKeyRing;

/** A partner's public key, or several of them during its rotation. Immutable. */
public final class PartnerKey {
    private final List<PgpCertificate> certificates;

    private PartnerKey(List<PgpCertificate> certificates) {
        this.certificates = List.copyOf(certificates);
    }

    /**
     * An expired key reads, and is named as such when used.
     *
     * @throws InvalidValueException with a message for whoever wrote the settings
     */
    public static PartnerKey read(Path file) {
        List<PgpCertificate> certificates = new ArrayList<>();
        for (PGPKeyRing ring : KeyFile.read(file)) {
            if (ring instanceof PGPSecretKeyRing) {
                throw new InvalidValueException(Message.of("transfer.pgp.expected-public-key", file));
            }
            certificates.add(KeyFile.certificate(file, ring));
        }
        return new PartnerKey(certificates);
    }

    /** When nothing in the file can sign any more, or nothing can be encrypted to. Empty for never. */
    public Optional<Instant> expiry() {
        return PgpCertificate.expiry(certificates, certificates);
    }

    /** One key from each certificate that is valid. */
    List<PgpKey> recipients(Instant now) throws PgpKeyException {
        List<PgpKey> keys = certificates.stream()
                .flatMap(certificate -> certificate.choose(PgpKey.Use.ENCRYPTION, now).stream())
                .toList();
        if (keys.isEmpty()) {
            List<Message> problems = certificates.stream()
                    .map(certificate -> certificate.problem(PgpKey.Use.ENCRYPTION, now))
                    .toList();
            throw new PgpKeyException(Message.of("transfer.pgp.no-encryption-key", Message.clauses(problems)));
        }
        return keys;
    }

    /** Of two copies of one key, a revoked one counts, and otherwise the one that was extended. */
    Optional<PgpKey> signingKey(long keyId) {
        return certificates.stream()
                .flatMap(certificate -> certificate.keysFor(PgpKey.Use.SIGNING))
                .filter(key -> key.material().getKeyID() == keyId)
                .max(Comparator.comparing(PgpKey::revoked).thenComparing(PgpKey::expiry));
    }

    Message names() {
        return Message.alternatives(
                certificates.stream().map(PgpCertificate::name).toList());
    }
}
