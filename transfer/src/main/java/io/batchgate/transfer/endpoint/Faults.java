package io.batchgate.transfer.endpoint;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.channels.UnresolvedAddressException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import org.apache.sshd.sftp.common.SftpConstants;
import org.apache.sshd.sftp.common.SftpException;

/** Puts what went wrong at one endpoint into words that say what to do. */
final class Faults {
    static final String FULL_DISK = "its disk may be full, or the login's quota used up; have space freed there";
    static final String NO_RIGHT = "check the path in url, and the login's rights there";

    private static final Pattern GATEWAY_REFUSAL = Pattern.compile("(bad-name|unknown-feed|not-allowed|too-large):");

    private final EndpointSettings settings;

    Faults(EndpointSettings settings) {
        this.settings = settings;
    }

    static DeclinedException link() {
        return new DeclinedException("a link or a special file is in the way, and is not followed", null);
    }

    /** The action reads like "write a/b". A missing file stays what it is. */
    IOException explain(String action, IOException fault) {
        String said = String.valueOf(fault.getMessage());
        if (fault instanceof NoSuchFileException missing) {
            return missing;
        }
        if (fault instanceof SftpException status) {
            return explainStatus(action, status);
        }
        if (fault instanceof DeclinedException) {
            return new DeclinedException(message(action, said), fault.getCause());
        }
        if (fault instanceof EndpointException) {
            return new EndpointException(message(action, said), fault.getCause());
        }
        if (settings.kind() == EndpointSettings.Kind.FILE) {
            return new DeclinedException(message(action, diskAdvice(fault)), fault);
        }
        return new EndpointException(message(action, lineAdvice(fault)), fault);
    }

    private IOException explainStatus(String action, SftpException status) {
        String said = String.valueOf(status.getMessage());
        if (GATEWAY_REFUSAL.matcher(said).lookingAt()) {
            return EndpointException.refusal(printable(said));
        }
        if (status.getStatus() == SftpConstants.SSH_FX_NO_SUCH_FILE) {
            return new NoSuchFileException(null, null, message(action, said));
        }
        // Version 3 of the protocol has no code for a full disk.
        boolean mayBeFull = action.startsWith("write") && status.getStatus() != SftpConstants.SSH_FX_PERMISSION_DENIED;
        return new DeclinedException(
                message(action, "the server says \"" + said + "\"; " + (mayBeFull ? FULL_DISK : NO_RIGHT)), status);
    }

    private static String diskAdvice(IOException fault) {
        if (fault instanceof FileSystemException) {
            return fault + "; check the folder, its rights and its free space";
        }
        return fault.getMessage() + "; check the disk and its free space";
    }

    private String lineAdvice(IOException fault) {
        List<Throwable> causes = Throwables.getCausalChain(fault);
        String reason =
                Objects.requireNonNullElse(Throwables.getRootCause(fault).getMessage(), "closed");
        String host = settings.url().getHost();
        if (causes.stream().anyMatch(CertificateException.class::isInstance)) {
            return "the server's certificate is not trusted for " + host + " (" + reason
                    + "); set ca to its issuer's certificate, and use a host name that it lists";
        }
        if (causes.stream()
                .anyMatch(e -> e instanceof UnknownHostException || e instanceof UnresolvedAddressException)) {
            return "the host " + host + " is unknown; check url and the name service";
        }
        if (causes.stream().anyMatch(e -> e instanceof SocketTimeoutException || e instanceof TimeoutException)) {
            return host + " has not answered for " + settings.timeout().toSeconds()
                    + " s; check the server and the line, or raise timeout";
        }
        if (causes.stream().anyMatch(e -> e instanceof ConnectException || e instanceof NoRouteToHostException)) {
            return host + " cannot be reached (" + reason + "); check url, the firewall, and that the server runs";
        }
        return "the connection to " + host + " broke (" + reason + "); if this goes on, check the line and the server";
    }

    private String message(String action, String advice) {
        return printable(settings.name() + ": cannot " + action + ": " + advice);
    }

    /** A server's words end up in logs and receipts, and might repeat the password. */
    private String printable(String text) {
        String password = settings.password();
        return (password == null || password.isEmpty() ? text : text.replace(password, "***"))
                .replaceAll("\\p{Cntrl}+", " ");
    }
}
