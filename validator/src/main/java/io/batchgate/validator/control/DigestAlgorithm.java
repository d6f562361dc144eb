package io.batchgate.validator.control;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.bouncycastle.jcajce.provider.digest.SM3.Digest;

/** The digests that a control file can state. */
public enum DigestAlgorithm {
    MD5("MD5", 32),
    SHA256("SHA-256", 64),
    SM3("SM3", 64);

    private final String label;
    private final int hexDigits;

    DigestAlgorithm(String label, int hexDigits) {
        this.label = label;
        this.hexDigits = hexDigits;
    }

    public MessageDigest newDigest() {
        try {
            return this == SM3 ? BouncyCastle.sm3() : MessageDigest.getInstance(label);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has " + label, e);
        }
    }

    /** The name that people know it by. */
    public String label() {
        return label;
    }

    int hexDigits() {
        return hexDigits;
    }

    /** A separate class, since opening that signed jar takes a noticeable part of a second. */
    private static final class BouncyCastle {
        static MessageDigest sm3() {
            return new Digest();
        }
    }
}
