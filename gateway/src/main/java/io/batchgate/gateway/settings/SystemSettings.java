package io.batchgate.gateway.settings;

import java.io.IOException;
import java.net.InetAddress;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.util.List;
import java.util.Map;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.PublicKeyEntryResolver;
import org.jspecify.annotations.Nullable;

/**
 * A source or target system, and how it logs in.
 *
 * @param from where it may connect from; empty allows anywhere
 * @param bandwidth bytes per second, over all of its connections
 */
public record SystemSettings(
        String code,
        List<PublicKey> keys,
        @Nullable PasswordHash passwordHash,
        List<Network> from,
        @Nullable Long bandwidth) {

    static SystemSettings read(String code, Section section) {
        section.allow("keys", "password-hash", "from", "bandwidth");
        List<Network> from = section.list("from", Network::parse);
        if (from.isEmpty() && section.names().contains("from")) {
            throw section.fault("from", "'from' lists no address; leave it out to allow all");
        }
        return new SystemSettings(
                code,
                section.list("keys", SystemSettings::publicKey),
                section.optional("password-hash", PasswordHash::parse).orElse(null),
                from,
                section.optional("bandwidth", Values::rate).orElse(null));
    }

    public boolean mayConnectFrom(InetAddress address) {
        return from.isEmpty() || from.stream().anyMatch(network -> network.contains(address));
    }

    private static PublicKey publicKey(String line) {
        try {
            return PublicKeyEntry.parsePublicKeyEntry(line.strip())
                    .resolvePublicKey(null, Map.of(), PublicKeyEntryResolver.FAILING);
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            // The value is not quoted: it may be a private key.
            throw new IllegalArgumentException(
                    "expected the whole line of a .pub file, such as \"ssh-ed25519 AAAA... name\"", e);
        }
    }
}
