package io.batchgate.transfer.pgp;

import io.batchgate.message.Message;
import io.batchgate.transfer.BackgroundHash;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.bouncycastle.bcpg.HashAlgorithmTags;
import org.bouncycastle.openpgp.PGPException;
import org.bouncycastle.openpgp.PGPOnePassSignature;
import org.bouncycastle.openpgp.PGPSignature;
import org.bouncycastle.openpgp.api.OpenPGPDefaultPolicy;

/**
 * Verifies the first signature that is by a valid key of the partner. Keys are judged as of now, since whoever holds an
 * expired key can backdate a signature.
 */
record SignatureCheck(PGPOnePassSignature announced, BackgroundHash hash, int position, Instant now) {
    private static final Set<Integer> STRONG_HASHES = Set.of(
            HashAlgorithmTags.SHA224,
            HashAlgorithmTags.SHA256,
            HashAlgorithmTags.SHA384,
            HashAlgorithmTags.SHA512,
            HashAlgorithmTags.SHA3_256,
            HashAlgorithmTags.SHA3_512);

    static SignatureCheck start(List<PGPOnePassSignature> announced, PartnerKey signer, Instant now)
            throws PgpRejection, PGPException {
        Message problem = Message.of(
                "transfer.pgp.wrong-signer", "%016X".formatted(announced.get(0).getKeyID()), signer.names());
        for (int position = 0; position < announced.size(); position++) {
            PGPOnePassSignature candidate = announced.get(position);
            PgpKey key = signer.signingKey(candidate.getKeyID()).orElse(null);
            if (key == null) {
                continue;
            }
            Optional<Message> unfit = key.problem(now);
            if (unfit.isPresent()) {
                problem = Message.of("transfer.pgp.unusable-signer", unfit.get());
            } else if (!STRONG_HASHES.contains(candidate.getHashAlgorithm())) {
                problem = Message.of("transfer.pgp.weak-hash");
            } else {
                candidate.init(Algorithms.verifier(key.material()), key.material());
                return new SignatureCheck(candidate, new BackgroundHash(candidate::update), position, now);
            }
        }
        throw PgpRejection.signature(problem);
    }

    void update(byte[] buffer, int offset, int length) {
        hash.update(buffer, offset, length);
    }

    /** The signatures are in the order in which they were announced. */
    void verify(List<PGPSignature> signatures) throws PgpRejection {
        PGPSignature signature = signatures.get(position);
        if (!isOnDocument(signature) || !matches(signature)) {
            throw PgpRejection.signature(Message.of("transfer.pgp.signature-mismatch"));
        }
        if (!signature.hasSubpackets()) {
            return;
        }
        long lifetime = signature.getHashedSubPackets().getSignatureExpirationTime();
        Instant expiry = signature.getCreationTime().toInstant().plusSeconds(lifetime);
        if (lifetime != 0 && !now.isBefore(expiry)) {
            throw PgpRejection.signature(Message.of("transfer.pgp.signature-expired", expiry));
        }
        boolean criticalNotation = Stream.of(signature.getHashedSubPackets().getNotationDataOccurrences())
                .anyMatch(notation -> notation.isCritical());
        if (criticalNotation || !new OpenPGPDefaultPolicy().hasNoCriticalUnknownSubpackets(signature)) {
            throw PgpRejection.signature(Message.of("transfer.pgp.critical-notation"));
        }
    }

    /** Otherwise the partner's signature on its own key could be passed off as one on a file. */
    private static boolean isOnDocument(PGPSignature signature) {
        return signature.getSignatureType() == PGPSignature.BINARY_DOCUMENT
                || signature.getSignatureType() == PGPSignature.CANONICAL_TEXT_DOCUMENT;
    }

    private boolean matches(PGPSignature signature) {
        try {
            hash.flush();
            return announced.verify(signature);
        } catch (PGPException | RuntimeException malformed) {
            return false;
        }
    }
}
