package io.batchgate.gateway.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.message.InvalidValueException;
import io.batchgate.message.Message;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The secret with which masks hash values. */
public final class MaskKey {
    private static final String ALGORITHM = "HmacSHA256";

    private final SecretKeySpec key;

    MaskKey(String text) {
        if (text.isBlank()) {
            throw new InvalidValueException(Message.of("config.empty-mask-key"));
        }
        this.key = new SecretKeySpec(text.getBytes(UTF_8), ALGORITHM);
    }

    /** It is for one thread. */
    public Mac newMac() {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every Java has " + ALGORITHM, e);
        }
    }

    /** Tells it from other keys. It is the hash of NUL, which no field can hold. */
    public String id() {
        return HexFormat.of().formatHex(newMac().doFinal(new byte[1]), 0, Long.BYTES);
    }
}
