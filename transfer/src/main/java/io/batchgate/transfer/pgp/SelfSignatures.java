package io.batchgate.transfer.pgp;

import com.google.common.collect.Comparators;
import com.google.common.collect.Streams;
import java.time.Instant;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.bouncycastle.bcpg.SignatureSubpacketTags;
import org.bouncycastle.bcpg.sig.KeyFlags;
import org.bouncycastle.openpgp.PGPException;
import org.bouncycastle.openpgp.PGPKeyRing;
import org.bouncycastle.openpgp.PGPPublicKey;
import org.bouncycastle.openpgp.PGPSignature;
import org.bouncycastle.openpgp.operator.bc.BcPGPContentVerifierBuilderProvider;

/**
 * Reads flags, expiry and revocation from the signatures that a key has made on itself, counting only those that
 * verify. It is done once, so that threads share plain values and not Bouncy Castle's stateful signatures.
 */
final class SelfSignatures {
    private static final Comparator<PGPSignature> PRECEDENCE =
            Comparator.comparing(SelfSignatures::hasFlags).thenComparing(PGPSignature::getCreationTime);

    private final PGPPublicKey primary;
    private final String name;

    private SelfSignatures(PGPPublicKey primary) {
        this.primary = primary;
        String fingerprint = HexFormat.of().withUpperCase().formatHex(primary.getFingerprint());
        this.name = Streams.stream(primary.getUserIDs())
                .findFirst()
                .map(user -> fingerprint + " (" + user + ")")
                .orElse(fingerprint);
    }

    @FunctionalInterface
    private interface Check {
        boolean passes(PGPSignature signature) throws PGPException;
    }

    /** Empty if the primary key has not signed itself. */
    static Optional<PgpCertificate> evaluate(PGPKeyRing ring) {
        SelfSignatures signatures = new SelfSignatures(ring.getPublicKey());
        return signatures.primaryKey().map(primary -> {
            Stream<PgpKey> subkeys = Streams.stream(ring.getPublicKeys())
                    .skip(1)
                    .flatMap(subkey -> signatures.subkey(subkey, primary).stream());
            return new PgpCertificate(
                    primary.name(), Stream.concat(Stream.of(primary), subkeys).toList());
        });
    }

    private Optional<PgpKey> primaryKey() {
        Check onKey = signature -> signature.verifyCertification(primary);
        Stream<PGPSignature> onUsers = Streams.stream(primary.getRawUserIDs())
                .flatMap(user -> verified(
                        primary.getSignaturesForID(user),
                        primary,
                        signature -> signature.isCertification() && signature.verifyCertification(user, primary)));
        boolean revoked = verified(primary.getSignaturesOfType(PGPSignature.KEY_REVOCATION), primary, onKey)
                .findAny()
                .isPresent();
        return Stream.concat(onUsers, verified(primary.getSignaturesOfType(PGPSignature.DIRECT_KEY), primary, onKey))
                .max(PRECEDENCE)
                .map(latest -> new PgpKey(primary, name, flags(primary, latest), expiry(primary, latest), revoked));
    }

    private Optional<PgpKey> subkey(PGPPublicKey subkey, PgpKey parent) {
        Check onSubkey = signature -> signature.verifyCertification(primary, subkey);
        boolean revoked = verified(subkey.getSignaturesOfType(PGPSignature.SUBKEY_REVOCATION), primary, onSubkey)
                .findAny()
                .isPresent();
        return verified(subkey.getSignaturesOfType(PGPSignature.SUBKEY_BINDING), primary, onSubkey)
                .max(PRECEDENCE)
                .map(binding -> new PgpKey(
                        subkey,
                        name,
                        flags(subkey, binding) & (signsBack(subkey, binding, onSubkey) ? ~0 : ~KeyFlags.SIGN_DATA),
                        Comparators.min(parent.expiry(), expiry(subkey, binding)),
                        revoked || parent.revoked()));
    }

    /** Without this, anyone could claim another's signing key, and so its files, as their own. */
    private static boolean signsBack(PGPPublicKey subkey, PGPSignature binding, Check onSubkey) {
        return Stream.of(binding.getHashedSubPackets(), binding.getUnhashedSubPackets())
                .filter(Objects::nonNull)
                .flatMap(packets -> {
                    try {
                        return verified(packets.getEmbeddedSignatures().iterator(), subkey, onSubkey);
                    } catch (PGPException unreadable) {
                        return Stream.empty();
                    }
                })
                .anyMatch(signature -> signature.getSignatureType() == PGPSignature.PRIMARYKEY_BINDING);
    }

    private static Stream<PGPSignature> verified(Iterator<PGPSignature> signatures, PGPPublicKey issuer, Check check) {
        return Streams.stream(signatures).filter(signature -> {
            try {
                signature.init(new BcPGPContentVerifierBuilderProvider(), issuer);
                return check.passes(signature);
            } catch (PGPException | RuntimeException byAnotherKindOfKey) {
                return false;
            }
        });
    }

    private static boolean hasFlags(PGPSignature signature) {
        return signature.hasSubpackets()
                && signature.getHashedSubPackets().hasSubpacket(SignatureSubpacketTags.KEY_FLAGS);
    }

    /** Old programs write no flags, and mean whatever the algorithm can do. */
    private static int flags(PGPPublicKey key, PGPSignature signature) {
        if (hasFlags(signature)) {
            return signature.getHashedSubPackets().getKeyFlags();
        }
        return KeyFlags.SIGN_DATA | (key.isEncryptionKey() ? KeyFlags.ENCRYPT_COMMS : 0);
    }

    private static Instant expiry(PGPPublicKey key, PGPSignature signature) {
        long seconds =
                signature.hasSubpackets() ? signature.getHashedSubPackets().getKeyExpirationTime() : 0;
        return seconds == 0 ? Instant.MAX : key.getCreationTime().toInstant().plusSeconds(seconds);
    }
}
