package io.batchgate.transfer.pgp;

import io.batchgate.message.Message;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A primary key and its subkeys: what people call "a key". */
record Certificate(String name, List<Key> keys) {
    Certificate {
        keys = List.copyOf(keys);
    }

    /** The newest key that is fit for this use, which is how GnuPG chooses too. */
    Optional<Key> choose(Key.Use use, Instant now) {
        return keysFor(use).filter(key -> key.problem(now).isEmpty()).max(Comparator.comparing(Key::created));
    }

    /** Why {@link #choose} finds nothing. */
    Message problem(Key.Use use, Instant now) {
        return keysFor(use)
                .max(Comparator.comparing(Key::created))
                .flatMap(key -> key.problem(now))
                .orElse(
                        use == Key.Use.SIGNING
                                ? Message.of("transfer.pgp.no-signing-subkey", name)
                                : Message.of("transfer.pgp.no-encryption-subkey", name));
    }

    /** When the last key for signing, or the last one for encryption, expires: whichever comes first. */
    static Optional<Instant> expiry(List<Certificate> signing, List<Certificate> encrypting) {
        return Stream.of(lastExpiry(signing, Key.Use.SIGNING), lastExpiry(encrypting, Key.Use.ENCRYPTION))
                .min(Comparator.naturalOrder())
                .filter(expiry -> expiry.isBefore(Instant.MAX));
    }

    private static Instant lastExpiry(List<Certificate> certificates, Key.Use use) {
        return certificates.stream()
                .flatMap(certificate -> certificate.keysFor(use))
                .filter(key -> !key.revoked())
                .map(Key::expiry)
                .max(Comparator.naturalOrder())
                .orElse(Instant.MAX);
    }

    Stream<Key> keysFor(Key.Use use) {
        return keys.stream().filter(key -> key.isFor(use));
    }
}
