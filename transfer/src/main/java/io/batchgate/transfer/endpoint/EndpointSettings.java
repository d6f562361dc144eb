package io.batchgate.transfer.endpoint;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where an endpoint is, and how each side proves who it is. {@code toString} gives only the name.
 *
 * @param url has the user, and an absolute path
 * @param key our private SSH key, which {@code password} unlocks if it is encrypted
 * @param hostKey the SSH server's fingerprint, as {@code SHA256:...}
 * @param ca the certificates to trust, in the place of the system's
 */
public record EndpointSettings(
        String name,
        URI url,
        @Nullable Path key,
        @Nullable String hostKey,
        @Nullable String password,
        @Nullable String token,
        @Nullable Path ca,
        Duration timeout) {

    public enum Kind {
        SFTP,
        FTPS,
        FTP,
        FILE,
        HTTP,
        HTTPS,
        BATCHGATE
    }

    public Kind kind() {
        return Kind.valueOf(url.getScheme().toUpperCase(Locale.ROOT));
    }

    /** The login name for SFTP and FTP. */
    String user() {
        return Objects.requireNonNullElse(url.getUserInfo(), "anonymous").replaceFirst(":.*", "");
    }

    /** A plain web server can be neither written to nor listed. */
    public boolean isWebServer() {
        return kind() == Kind.HTTP || kind() == Kind.HTTPS;
    }

    @Override
    public String toString() {
        return name;
    }
}
