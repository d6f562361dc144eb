package io.batchgate.gateway.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.security.SecureRandom;
import java.util.Base64;

/** Bearer tokens, of which the gateway keeps only the hash. */
public final class Token {
    private Token() {}

    public static String generate() {
        byte[] random = new byte[32];
        new SecureRandom().nextBytes(random);
        // The prefix tells the token from its hash, and lets a scanner for leaked secrets find it.
        return "bg_" + Base64.getUrlEncoder().withoutPadding().encodeToString(random);
    }

    public static String hash(String token) {
        return Hashing.sha256().hashString(token, UTF_8).toString();
    }
}
