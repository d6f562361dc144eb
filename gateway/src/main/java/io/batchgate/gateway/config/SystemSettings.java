package io.batchgate.gateway.config;

import io.batchgate.message.InvalidValueException;
import io.batchgate.message.Language;
import io.batchgate.message.Message;
import io.batchgate.naming.Parts;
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
import java.util.Optional;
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
 * @param temporarySuffixes the further endings of its temporary names, in lower case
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
        List<String> temporarySuffixes,
        @Nullable Bandwidth bandwidth,
        @Nullable PgpKeys pgpKeys,
        @Nullable Deliver deliver,
        @Nullable Collect collect) {
    private static final ValueType<EndpointSettings> ENDPOINT =
            ValueType.reference((name, settings) -> settings.endpoint(name).endpoint());

    private static final SectionKeys DELIVER_KEYS = new SectionKeys("deliver");
    private static final Key<EndpointSettings> DELIVER_TO = DELIVER_KEYS.required("endpoint", ENDPOINT);
    private static final Key<Boolean> COMPRESS = DELIVER_KEYS.flag("compress");

    private static final SectionKeys COLLECT_KEYS = new SectionKeys("collect");
    private static final Key<EndpointSettings> COLLECT_FROM = COLLECT_KEYS.required("endpoint", ENDPOINT);
    private static final Key<Duration> EVERY = COLLECT_KEYS.withDefault("every", ValueType.INTERVAL, "1m");
    private static final Key<Duration> LOOK_BACK = COLLECT_KEYS.withDefault("look-back", ValueType.INTERVAL, "35d");
    private static final Key<Boolean> REMOVE = COLLECT_KEYS.flag("remove");
    private static final Key<Duration> SETTLE = COLLECT_KEYS.withDefault("settle", ValueType.DURATION, "5m");
    private static final Key<Boolean> RECEIPTS = COLLECT_KEYS.flag("receipts");

    static final SectionKeys KEYS = new SectionKeys("system");
    private static final OptionalKey<Language> LANGUAGE = KEYS.optional("language", ValueType.LANGUAGE);
    private static final Key<List<PublicKey>> PUBLIC_KEYS =
            KEYS.list("keys", ValueType.text(SystemSettings::publicKey));
    private static final OptionalKey<PasswordHash> PASSWORD_HASH =
            KEYS.optional("password-hash", ValueType.secret(PasswordHash::parse));
    static final OptionalKey<String> TOKEN_HASH =
            KEYS.optional("token-hash", ValueType.secret(SystemSettings::tokenHash));
    private static final Key<List<AddressRange>> FROM = KEYS.list("from", ValueType.text(AddressRange::parse));
    private static final Key<List<String>> SPEAKS_FOR = KEYS.list("speaks-for", ValueType.SYSTEM);
    private static final Key<List<String>> TEMPORARY_SUFFIXES =
            KEYS.list("temporary-suffixes", ValueType.text(SystemSettings::temporarySuffix));
    private static final Key<Optional<Bandwidth>> BANDWIDTH = BandwidthReader.declare(KEYS);
    static final OptionalKey<PgpKeys> PGP_KEY = KEYS.optional(
            "pgp-key", ValueType.reference(Form.Simple.FILE, (file, settings) -> settings.readPgpKeys(file)));
    private static final OptionalKey<Section> DELIVER = KEYS.optional("deliver", ValueType.section(() -> DELIVER_KEYS));
    private static final OptionalKey<Section> COLLECT = KEYS.optional("collect", ValueType.section(() -> COLLECT_KEYS));

    /** Where the files addressed to a system are sent. */
    public record Deliver(String endpoint, boolean compress) {}

    /** Where a system's files are fetched from. */
    public record Collect(
            String endpoint, Duration every, Duration lookBack, Duration settle, boolean remove, boolean receipts) {}

    static SystemSettings read(String code, Section system, Language defaultLanguage) {
        List<AddressRange> from = system.get(FROM);
        if (from.isEmpty() && system.mentions(FROM)) {
            throw system.error(FROM, Message.of("config.empty-from"));
        }
        return new SystemSettings(
                code,
                system.getOrElse(LANGUAGE, defaultLanguage),
                system.get(PUBLIC_KEYS),
                system.get(PASSWORD_HASH),
                system.get(TOKEN_HASH),
                from,
                system.get(SPEAKS_FOR),
                system.get(TEMPORARY_SUFFIXES),
                system.get(BANDWIDTH).orElse(null),
                system.get(PGP_KEY),
                readDeliver(system),
                system.mentions(COLLECT) ? readCollect(system.require(COLLECT)) : null);
    }

    public boolean mayConnectFrom(InetAddress address) {
        return from.isEmpty() || from.stream().anyMatch(network -> network.contains(address));
    }

    /** The sources whose files it may drop, itself first. */
    public List<String> sources() {
        return speaksFor.isEmpty()
                ? List.of(code)
                : Stream.concat(Stream.of(code), speaksFor.stream()).distinct().toList();
    }

    static @Nullable Deliver readDeliver(Section system) {
        if (!system.mentions(DELIVER)) {
            return null;
        }
        Section deliver = system.require(DELIVER);
        EndpointSettings endpoint = deliver.get(DELIVER_TO);
        if (endpoint.isWebServer()) {
            throw deliver.error(DELIVER_TO, Message.of("config.deliver-to-web-server"));
        }
        return new Deliver(endpoint.name(), deliver.get(COMPRESS));
    }

    private static Collect readCollect(Section collect) {
        EndpointSettings endpoint = collect.get(COLLECT_FROM);
        if (endpoint.isWebServer() && collect.get(REMOVE)) {
            throw collect.error(REMOVE, Message.of("config.remove-from-web-server"));
        }
        if (collect.get(RECEIPTS)
                && (endpoint.isWebServer()
                        || "batchgate".equalsIgnoreCase(endpoint.url().getScheme()))) {
            throw collect.error(RECEIPTS, Message.of("config.receipts-not-writable"));
        }
        return new Collect(
                endpoint.name(),
                collect.get(EVERY),
                collect.get(LOOK_BACK),
                collect.get(SETTLE),
                collect.get(REMOVE),
                collect.get(RECEIPTS));
    }

    private static String temporarySuffix(String text) {
        String suffix = text.toLowerCase(Locale.ROOT);
        if (suffix.contains("/")
                || Stream.of(".txt", ".gz", ".zip", ".pgp", ".gpg", ".ok")
                        .anyMatch(ending -> ending.endsWith(suffix))) {
            throw new InvalidValueException(Message.of("config.invalid-temporary-suffix", Parts.quote(text)));
        }
        return suffix;
    }

    private static String tokenHash(String text) {
        if (!text.matches("\\p{XDigit}{64}")) {
            // The value is not quoted: it may be the token itself.
            throw new InvalidValueException(Message.of("config.invalid-token-hash"));
        }
        return text.toLowerCase(Locale.ROOT);
    }

    private static PublicKey publicKey(String line) {
        try {
            return PublicKeyEntry.parsePublicKeyEntry(line.strip())
                    .resolvePublicKey(null, Map.of(), PublicKeyEntryResolver.FAILING);
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            // The value is not quoted: it may be a private key.
            throw new InvalidValueException(Message.of("config.invalid-public-key"), e);
        }
    }
}
