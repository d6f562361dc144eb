package io.batchgate.transfer.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.batchgate.message.Message;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.apache.commons.io.IOUtils;
import org.apache.commons.net.ftp.FTPReply;
import org.apache.commons.net.ftp.FTPSClient;
import org.jspecify.annotations.Nullable;

/** The library's FTP client, logged in, with or without TLS, and with a time limit on everything. */
final class FtpConnection extends FTPSClient implements Closeable {
    private static final int BUFFER = 64 * 1024;

    private final EndpointSettings settings;
    private final SSLContext tls;
    private final boolean secure;

    /** Beneath the latest data connection's TLS. Closing it wakes a blocked write, which closing the TLS would not. */
    private volatile @Nullable Socket dataSocket;

    private FtpConnection(EndpointSettings settings, SSLContext tls) {
        super(false, tls);
        this.settings = settings;
        this.tls = tls;
        this.secure = settings.kind() == EndpointSettings.Kind.FTPS;
    }

    static FtpConnection open(EndpointSettings settings) throws IOException {
        FtpConnection connection = new FtpConnection(settings, TlsTrust.of(settings));
        try {
            connection.logIn();
            return connection;
        } catch (IOException e) {
            connection.close();
            throw e;
        }
    }

    private void logIn() throws IOException {
        URI url = settings.url();
        setControlEncoding(UTF_8.name());
        setEndpointCheckingEnabled(true);
        setConnectTimeout(timeoutMillis());
        setDefaultTimeout(timeoutMillis());
        setDataTimeout(settings.timeout());
        setListHiddenFiles(true);
        connect(url.getHost(), url.getPort() < 0 ? DEFAULT_PORT : url.getPort());
        setKeepAlive(true);
        String user = settings.user();
        if (!login(user, Objects.requireNonNullElse(settings.password(), ""))) {
            throw new EndpointException(Message.of("transfer.ftp.login-refused", user, lastReply()), null);
        }
        if (secure && !(done("PBSZ", "0") && done("PROT", "P"))) {
            throw new EndpointException(Message.of("transfer.ftp.no-data-encryption", lastReply()), null);
        }
        sendCommand("OPTS", "UTF8 ON");
        enterLocalPassiveMode();
        require(setFileType(BINARY_FILE_TYPE));
    }

    boolean done(String command, String argument) throws IOException {
        return FTPReply.isPositiveCompletion(sendCommand(command, argument));
    }

    void require(boolean done) throws DeclinedException {
        if (!done) {
            throw declined();
        }
    }

    DeclinedException declined() {
        boolean mayBeFull = Set.of(451, 452, 551, 552).contains(getReplyCode());
        return new DeclinedException(EndpointErrors.serverSays(lastReply(), mayBeFull), null);
    }

    void upload(String command, String path, InputStream content) throws IOException {
        Socket data = _openDataConnection_(command, path);
        if (data == null) {
            throw declined();
        }
        try {
            send(content, data);
        } catch (SocketTimeoutException e) {
            throw e;
        } catch (IOException | ExactLengthStream.Failure e) {
            // A server with a full disk hangs up, and gives its reason on the other connection.
            closeDataSocket();
            if (!completePendingCommand() && e instanceof IOException) {
                throw new EndpointException(Message.of("transfer.ftp.transfer-interrupted", lastReply()), e);
            }
            throw e;
        }
        require(completePendingCommand());
    }

    private void send(InputStream content, Socket data) throws IOException {
        byte[] block = new byte[BUFFER];
        for (int count = content.read(block); count >= 0; count = content.read(block)) {
            // A socket has no time limit of its own on writing.
            CompletableFuture<Boolean> written = new CompletableFuture<>();
            CompletableFuture<Boolean> stalled = written.completeOnTimeout(
                            false, timeoutMillis(), TimeUnit.MILLISECONDS)
                    .thenApply(inTime -> !inTime && closeDataSocket());
            try {
                data.getOutputStream().write(block, 0, count);
            } catch (IOException e) {
                written.complete(true);
                throw stalled.join() ? new SocketTimeoutException() : e;
            }
            written.complete(true);
        }
        // Closing with TLS messages unread would reset the connection, and lose the end of the file.
        data.shutdownOutput();
        IOUtils.consume(requireNonNull(dataSocket).getInputStream());
        closeDataSocket();
    }

    private boolean closeDataSocket() {
        IOUtils.closeQuietly(dataSocket);
        return true;
    }

    /**
     * The library's own TLS for data does not check the host name. Naming the control port also resumes that
     * connection's TLS session, on which many servers insist.
     */
    @Override
    protected @Nullable Socket _openDataConnection_(String command, String argument) throws IOException {
        Socket plain = super._openDataConnection_(command, argument);
        dataSocket = plain;
        if (plain == null || !secure) {
            return plain;
        }
        SSLSocket socket = (SSLSocket)
                tls.getSocketFactory().createSocket(plain, settings.url().getHost(), getRemotePort(), true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        socket.startHandshake();
        return socket;
    }

    @Override
    protected void execAUTH() throws IOException {
        try {
            if (secure) {
                super.execAUTH();
            }
        } catch (SSLException e) {
            throw new EndpointException(Message.of("transfer.ftp.no-tls", lastReply()), e);
        }
    }

    @Override
    protected void sslNegotiation() throws IOException {
        if (secure) {
            super.sslNegotiation();
        }
    }

    @Override
    public void close() {
        closeDataSocket();
        IOUtils.closeQuietly(() -> {
            if (isConnected()) {
                // Closing TLS waits this long for the server's last word.
                setSoTimeout(1);
            }
        });
        IOUtils.closeQuietly(this::disconnect);
    }

    private String lastReply() {
        return String.valueOf(getReplyString()).strip();
    }

    private int timeoutMillis() {
        return Math.toIntExact(settings.timeout().toMillis());
    }
}
