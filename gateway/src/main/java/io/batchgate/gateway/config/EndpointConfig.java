package io.batchgate.gateway.config;

import static java.util.Objects.requireNonNull;

import io.batchgate.transfer.Bandwidth;
import io.batchgate.transfer.endpoint.EndpointSettings;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An endpoint under its name in the settings.
 *
 * @param bandwidth over all that goes to it or comes from it
 */
public record EndpointConfig(
        EndpointSettings endpoint, @Nullable Bandwidth bandwidth) {
    private static final Map<String, List<String>> KEYS_BY_SCHEME = Map.of(
            "sftp", List.of("key", "host-key", "password"),
            "ftps", List.of("password", "ca"),
            "ftp", List.of("password"),
            "file", List.of(),
            "http", List.of("password", "token"),
            "https", List.of("password", "token", "ca"),
            "batchgate", List.of("token", "ca"));
    private static final List<String> CREDENTIALS = List.of("key", "host-key", "password", "token", "ca");

    static EndpointConfig read(String name, Section section, Home home) {
        section.allow("url", "key", "host-key", "password", "token", "ca", "bandwidth", "timeout");
        URI url = section.required("url", EndpointConfig::url);
        for (String key : CREDENTIALS) {
            if (section.has(key)
                    && !requireNonNull(KEYS_BY_SCHEME.get(url.getScheme())).contains(key)) {
                throw section.fault(key, "a " + url.getScheme() + " endpoint has no '" + key + "'");
            }
        }
        if (url.getScheme().equals("sftp")
                && (url.getUserInfo() == null || !(section.has("key") || section.has("password")))) {
            throw section.fault("url", "an sftp endpoint needs a user in its URL, and a 'key' or 'password'");
        }
        return new EndpointConfig(
                new EndpointSettings(
                        name,
                        url,
                        section.optional("key", home::existingFile).orElse(null),
                        section.optional("host-key", EndpointConfig::fingerprint)
                                .orElse(null),
                        section.text("password"),
                        url.getScheme().equals("batchgate")
                                ? section.required("token", Function.identity())
                                : section.text("token"),
                        section.optional("ca", home::existingFile).orElse(null),
                        section.optional("timeout", Values::interval).orElse(Duration.ofMinutes(1))),
                BandwidthReader.read(section));
    }

    /** No message quotes the URL, which may hold a password. */
    private static URI url(String text) {
        URI url;
        try {
            url = new URI(text.replace(" ", "%20"));
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException("this is no URL: " + e.getReason(), e);
        }
        if (url.getScheme() == null || !KEYS_BY_SCHEME.containsKey(url.getScheme())) {
            throw new IllegalArgumentException(
                    "the URL must begin with sftp, ftps, ftp, file, http, https or batchgate");
        }
        if (url.getUserInfo() != null && url.getUserInfo().contains(":")) {
            throw new IllegalArgumentException("take the password out of the URL, and give it as 'password'");
        }
        boolean local = url.getScheme().equals("file");
        if (url.isOpaque() || local != (url.getAuthority() == null) || (!local && url.getHost() == null)) {
            throw new IllegalArgumentException(
                    local
                            ? "expected an absolute path, as in file:///srv/inbox"
                            : "expected a host, as in sftp://user@host/inbox");
        }
        return url;
    }

    private static String fingerprint(String text) {
        if (!text.matches("SHA256:[A-Za-z0-9+/]{43}=?")) {
            throw Values.expected("a fingerprint such as SHA256:..., as ssh-keygen -l prints it", text);
        }
        return text.replace("=", "");
    }
}
