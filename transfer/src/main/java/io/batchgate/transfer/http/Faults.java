package io.batchgate.transfer.http;

import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import io.batchgate.transfer.endpoint.DeclinedException;
import io.batchgate.transfer.endpoint.EndpointException;
import io.batchgate.transfer.endpoint.EndpointSettings;
import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Arrays;
import java.util.List;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;

/** Words what went wrong with a server as what to do about it, and with no secret. */
record Faults(EndpointSettings settings, String server) {
    EndpointException of(String what) {
        return of(what, null);
    }

    /** A fault that concerns one file, so that work on others can go on. */
    EndpointException declined(String what) {
        return new DeclinedException(settings.name() + ": " + server + " " + what, null);
    }

    EndpointException of(IOException failure) {
        List<Throwable> chain = Throwables.getCausalChain(failure);
        String reason = quote(String.valueOf(Throwables.getRootCause(failure).getMessage()));
        if (chain.stream().anyMatch(SocketTimeoutException.class::isInstance)) {
            return stalled();
        }
        if (failure instanceof SSLPeerUnverifiedException
                || chain.stream().anyMatch(CertificateException.class::isInstance)) {
            return of(
                    "has a certificate that is not trusted (" + reason + "); set 'ca' to the certificate of its"
                            + " issuer, and check that it is in date and names the host in 'url'",
                    failure);
        }
        if (failure instanceof UnknownHostException || failure instanceof ConnectException) {
            return of("cannot be reached (" + reason + "); check 'url', and that the server runs", failure);
        }
        if (failure instanceof SSLException
                && chain.stream()
                        .noneMatch(cause -> cause instanceof SocketException || cause instanceof EOFException)) {
            return of("failed to speak TLS (" + reason + "); check the scheme and port in 'url'", failure);
        }
        return of("cut the connection (" + reason + "); if this goes on, check the line", failure);
    }

    EndpointException of(int status, String path, String text) {
        // Only a gateway's words are known to be meant for people.
        String reason = settings.isWebServer() ? "" : quote(text);
        if (!reason.isEmpty() && (status == 403 || status == 413 || status == 422)) {
            return EndpointException.refusal(settings.name() + ": " + server + " refused " + path + ": " + reason);
        }
        String said = " (HTTP " + status + (reason.isEmpty() ? "" : ": " + reason) + ")";
        if (status == 403) {
            return declined("forbids " + path + said + "; ask its operator for access");
        }
        return of(
                switch (status) {
                    case 401 ->
                        settings.isWebServer()
                                ? "refused the login; check the user in 'url' and 'password', or 'token'"
                                : "refused the token; check 'token' against the system's 'token-hash' there, and that it may connect from here";

                    case 429 ->
                        "has too many connections" + said + "; try again later, or ask its operator to raise the limit";
                    case 507 -> "has a full disk" + said + "; ask its operator to free space";
                    default -> "failed at /" + path + said + "; if this goes on, tell its operator";
                });
    }

    EndpointException stalled() {
        return of("stalled: no answer and no progress for " + settings.timeout().toSeconds()
                + " s; check the line and the server, or raise 'timeout'");
    }

    private EndpointException of(String what, @Nullable Throwable cause) {
        return new EndpointException(settings.name() + ": " + server + " " + what, cause);
    }

    /** A server may echo what it was sent. */
    private String quote(String text) {
        String quoted = text;
        for (String secret : Arrays.asList(settings.token(), settings.password())) {
            if (secret != null && !secret.isBlank()) {
                quoted = quoted.replace(secret.strip(), "***");
            }
        }
        return CharMatcher.javaIsoControl().replaceFrom(quoted, ' ');
    }
}
