package io.batchgate.transfer.pgp;

import io.batchgate.message.Message;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A primary key and its subkeys: what people call "a key". */
record PgpCertificate(String name, List<PgpKey> keys) {
    PgpCertificate {
        keys = List.copyOf(keys);
    }

    /** The newest key that is fit for this use, which is how GnuPG chooses too. */
    Optional<PgpKey> choose(PgpKey.Use use, Instant now) {
        return keysFor(use).filter(key -> key.problem(now).isEmpty()).max(Comparator.comparing(PgpKey::created));
    }

    /** Why {@link #choose} finds nothing. */
    Message problem(PgpKey.Use use, Instant now) {
        return keysFor(use)
                .max(Comparator.comparing(PgpKey::created))
                .flatMap(key -> key.problem(now))
                .orElse(
                        use == PgpKey.Use.SIGNING
                                ? Message.of("transfer.pgp.no-signing-subkey", name)
                                : Message.of("transfer.pgp.no-encryption-subkey", name));
    }

    /** When the last key for signing, or the last one for encryption, expires: whichever comes first. */
    static Optional<Instant> expiry(List<PgpCertificate> signing, List<PgpCertificate> encrypting) {
        return Stream.of(lastExpiry(signing, PgpKey.Use.SIGNING), lastExpiry(encrypting, PgpKey.Use.ENCRYPTION))
                .min(Comparator.naturalOrder())
                .filter(expiry -> expiry.isBefore(Instant.MAX));
    }

    private static Instant lastExpiry(List<PgpCertificate> certificates, PgpKey.Use use) {
        return certificates.stream()
                .flatMap(certificate -> certificate.keysFor(use))
                .filter(key -> !key.revoked())
                .map(PgpKey::expiry)
                .max(Comparator.naturalOrder())
                .orElse(Instant.MAX);
    }

    Stream<PgpKey> keysFor(PgpKey.Use use) {
        return keys.stream().filter(key -> key.isFor(use));
    }
}
