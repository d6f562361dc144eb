package io.batchgate.gateway.config;

import io.batchgate.message.Language;
import io.batchgate.transfer.Bandwidth;
import io.batchgate.transfer.endpoint.EndpointSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.PublicKeyEntryResolver;
import org.jspecify.annotations.Nullable;

/**
 * A source or target system, and how it logs in.
 *
 * @param from where it may connect from; empty allows anywhere
 * @param tokenHash the SHA-256 of its bearer token, in lower-case hex
 * @param speaksFor the other sources whose files it may drop
 * @param bandwidth over all of its connections
 */
public record SystemSettings(
        String code,
        Language language,
        List<PublicKey> keys,
        @Nullable PasswordHash passwordHash,
        @Nullable String tokenHash,
        List<AddressRange> from,
        List<String> speaksFor,
        @Nullable Bandwidth bandwidth,
        @Nullable PgpKeys seal,
        @Nullable Deliver deliver,
        @Nullable Collect collect) {

    /** Where the files addressed to a system are sent. */
    public record Deliver(String endpoint, boolean compress) {}

    /** Where a system's files are fetched from. */
    public record Collect(String endpoint, Duration every, Duration lookBack, boolean remove) {}

    static SystemSettings read(
            String code,
            Section section,
            Set<String> systems,
            Function<String, EndpointConfig> endpoints,
            Supplier<@Nullable PgpKeys> seal,
            Language language) {
        section.allow(
                "language",
                "keys",
                "password-hash",
                "token-hash",
                "from",
                "speaks-for",
                "bandwidth",
                "pgp-key",
                "deliver",
                "collect");
        List<AddressRange> from = section.list("from", AddressRange::parse);
        if (from.isEmpty() && section.names().contains("from")) {
            throw section.fault("from", "'from' lists no address; leave it out to allow all");
        }
        return new SystemSettings(
                code,
                section.optional("language", Language::parse).orElse(language),
                section.list("keys", SystemSettings::publicKey),
                section.optional("password-hash", PasswordHash::parse).orElse(null),
                section.optional("token-hash", SystemSettings::tokenHash).orElse(null),
                from,
                section.list("speaks-for", Values.oneOf("system", systems)),
                BandwidthReader.read(section),
                seal.get(),
                readDeliver(section, endpoints),
                section.names().contains("collect") ? readCollect(section.section("collect"), endpoints) : null);
    }

    public boolean mayConnectFrom(InetAddress address) {
        return from.isEmpty() || from.stream().anyMatch(network -> network.contains(address));
    }

    /** The sources whose files it may drop, itself first. */
    public List<String> sources() {
        return Stream.concat(Stream.of(code), speaksFor.stream()).distinct().toList();
    }

    static @Nullable Deliver readDeliver(Section system, Function<String, EndpointConfig> endpoints) {
        if (!system.names().contains("deliver")) {
            return null;
        }
        Section deliver = system.section("deliver").allow("endpoint", "compress");
        EndpointSettings endpoint = deliver.required("endpoint", endpoints).endpoint();
        if (endpoint.isWebServer()) {
            throw deliver.fault(
                    "endpoint",
                    "an http or https endpoint is only collected from; for another gateway, use batchgate://");
        }
        return new Deliver(endpoint.name(), deliver.flag("compress"));
    }

    private static Collect readCollect(Section collect, Function<String, EndpointConfig> endpoints) {
        collect.allow("endpoint", "every", "look-back", "remove");
        EndpointSettings endpoint = collect.required("endpoint", endpoints).endpoint();
        if (endpoint.isWebServer() && collect.flag("remove")) {
            throw collect.fault("remove", "files cannot be removed from a web server");
        }
        return new Collect(
                endpoint.name(),
                collect.optional("every", Values::interval).orElse(Duration.ofMinutes(1)),
                collect.optional("look-back", Values::interval).orElse(Duration.ofDays(35)),
                collect.flag("remove"));
    }

    private static String tokenHash(String text) {
        if (!text.matches("\\p{XDigit}{64}")) {
            // The value is not quoted: it may be the token itself.
            throw new IllegalArgumentException("expected the 64 hex digits that 'batchgate token' prints as the hash");
        }
        return text.toLowerCase(Locale.ROOT);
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
