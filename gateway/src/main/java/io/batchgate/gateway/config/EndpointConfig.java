package io.batchgate.gateway.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.batchgate.message.InvalidValueException;
import io.batchgate.message.Message;
import io.batchgate.transfer.Bandwidth;
import io.batchgate.transfer.endpoint.EndpointSettings;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An endpoint under its name in the settings.
 *
 * @param bandwidth over all that goes to it or comes from it
 */
public record EndpointConfig(
        EndpointSettings endpoint, @Nullable Bandwidth bandwidth) {
    static final SectionKeys KEYS = new SectionKeys("endpoint");
    private static final Key<URI> URL = KEYS.required("url", ValueType.text(EndpointConfig::url));
    private static final OptionalKey<LoadedFile> KEY = KEYS.optional("key", LoadedFile.type(ISO_8859_1));
    private static final OptionalKey<String> HOST_KEY =
            KEYS.optional("host-key", ValueType.text(EndpointConfig::fingerprint));
    private static final OptionalKey<String> PASSWORD = KEYS.optional("password", ValueType.TEXT);
    private static final OptionalKey<String> TOKEN = KEYS.optional("token", ValueType.TEXT);
    private static final OptionalKey<LoadedFile> CA = KEYS.optional("ca", LoadedFile.type(ISO_8859_1));
    private static final Key<Optional<Bandwidth>> BANDWIDTH = BandwidthReader.declare(KEYS);
    private static final Key<Duration> TIMEOUT = KEYS.withDefault("timeout", ValueType.INTERVAL, "1m");

    private static final Map<String, List<Key<?>>> CREDENTIALS_BY_SCHEME = Map.ofEntries(
            Map.entry("sftp", List.of(KEY, HOST_KEY, PASSWORD)),
            Map.entry("ftps", List.of(PASSWORD, CA)),
            Map.entry("ftp", List.of(PASSWORD)),
            Map.entry("file", List.of()),
            Map.entry("http", List.of(PASSWORD, TOKEN)),
            Map.entry("https", List.of(PASSWORD, TOKEN, CA)),
            Map.entry("batchgate", List.of(TOKEN, CA)));

    static EndpointConfig read(String name, Section section) {
        URI url = section.get(URL);
        String scheme = url.getScheme();
        List<Key<?>> credentials = requireNonNull(CREDENTIALS_BY_SCHEME.get(scheme));
        for (Key<?> key : List.of(KEY, HOST_KEY, PASSWORD, TOKEN, CA)) {
            if (section.has(key) && !credentials.contains(key)) {
                throw section.error(key, Message.of("config.wrong-credential", scheme, key.name));
            }
        }
        if (scheme.equals("sftp") && (url.getUserInfo() == null || !(section.has(KEY) || section.has(PASSWORD)))) {
            throw section.error(URL, Message.of("config.sftp-needs-login"));
        }
        LoadedFile key = section.get(KEY);
        LoadedFile ca = section.get(CA);
        return new EndpointConfig(
                new EndpointSettings(
                        name,
                        url,
                        key == null ? null : key.path(),
                        section.get(HOST_KEY),
                        section.get(PASSWORD),
                        scheme.equals("batchgate") ? section.require(TOKEN) : section.get(TOKEN),
                        ca == null ? null : ca.path(),
                        section.get(TIMEOUT),
                        Stream.concat(Stream.ofNullable(key), Stream.ofNullable(ca))
                                .collect(Collectors.toMap(LoadedFile::path, LoadedFile::text))),
                section.get(BANDWIDTH).orElse(null));
    }

    /** No message quotes the URL, which may hold a password. */
    private static URI url(String text) {
        URI url = Values.url(text.replace(" ", "%20"));
        if (url.getScheme() == null || !CREDENTIALS_BY_SCHEME.containsKey(url.getScheme())) {
            throw new InvalidValueException(Message.of("config.unknown-scheme"));
        }
        if (url.getUserInfo() != null && url.getUserInfo().contains(":")) {
            throw new InvalidValueException(Message.of("config.password-in-url"));
        }
        boolean local = url.getScheme().equals("file");
        if (url.isOpaque() || local != (url.getAuthority() == null) || (!local && url.getHost() == null)) {
            throw new InvalidValueException(Message.of(local ? "config.url-needs-path" : "config.url-needs-host"));
        }
        return url;
    }

    private static String fingerprint(String text) {
        if (!text.matches("SHA256:[A-Za-z0-9+/]{43}=?")) {
            throw Values.expected(Message.of("config.form.fingerprint"), text);
        }
        return text.replace("=", "");
    }
}
