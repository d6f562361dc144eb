package io.batchgate.validator.control;

import java.security.MessageDigest;

/** The digests that a control file can state. */
public enum DigestAlgorithm {
    MD5,
    SHA256,
    SM3;

    public MessageDigest newDigest() {
        throw new UnsupportedOperationException();
    }
}
