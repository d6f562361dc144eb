package io.batchgate.transfer.endpoint;

import com.google.common.base.Stopwatch;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.common.util.buffer.ByteArrayBuffer;
import org.apache.sshd.sftp.client.SftpErrorDataHandler;
import org.apache.sshd.sftp.client.SftpVersionSelector;
import org.apache.sshd.sftp.client.impl.DefaultSftpClient;
import org.apache.sshd.sftp.client.impl.SftpResponse;
import org.apache.sshd.sftp.client.impl.SftpStatus;
import org.apache.sshd.sftp.common.SftpConstants;
import org.apache.sshd.sftp.common.SftpException;
import org.jspecify.annotations.Nullable;

/** The library's SFTP client, with a time limit on each reply, and the means to keep many requests under way. */
final class SftpConnection extends DefaultSftpClient {
    /** Twice the window of OpenSSH's server, so that this is never what limits a long-distance transfer. */
    static final int BYTES_IN_FLIGHT = 4 << 20;

    /** Every server accepts this much in one request. */
    static final int SAFE_CHUNK = 32 * 1024;

    private static final int LARGEST_CHUNK = 128 * 1024;
    private static final String LIMITS = "limits@openssh.com";
    private static final int HEADER = 9;

    private final SshClient client;
    private final Duration timeout;
    private @Nullable Integer limitsRequest;
    private int chunk = SAFE_CHUNK;

    SftpConnection(SshClient client, ClientSession session, Duration timeout) throws IOException {
        super(session, SftpVersionSelector.fixedVersionSelector(SftpConstants.SFTP_V3), SftpErrorDataHandler.EMPTY);
        this.client = client;
        this.timeout = timeout;
        if (offers(LIMITS)) {
            limitsRequest = send(SftpConstants.SSH_FXP_EXTENDED, extension(LIMITS));
        }
    }

    boolean offers(String extension) {
        return getServerExtensions().containsKey(extension);
    }

    /** How many bytes to read or write in one request. */
    int chunk() throws IOException {
        if (limitsRequest != null) {
            SftpResponse reply = reply(limitsRequest);
            limitsRequest = null;
            if (reply.getType() == SftpConstants.SSH_FXP_EXTENDED_REPLY) {
                Buffer limits = reply.getBuffer();
                limits.getLong();
                long stated = Math.min(limits.getLong(), limits.getLong());
                chunk = stated <= 0 ? SAFE_CHUNK : (int) Math.min(stated, LARGEST_CHUNK);
            }
        }
        return chunk;
    }

    static Buffer extension(String name) {
        Buffer request = new ByteArrayBuffer();
        request.putString(name);
        return request;
    }

    /** Begins a read or write. It leaves room for the packet's header, which saves the library a copy. */
    static Buffer begin(Buffer request, Handle handle, long offset) {
        request.clear(false);
        request.wpos(HEADER);
        request.rpos(HEADER);
        request.putBytes(handle.getIdentifier());
        request.putLong(offset);
        return request;
    }

    SftpResponse reply(int id) throws IOException {
        return SftpResponse.parse(0, receive(id));
    }

    /** Throws unless the reply says that the request was done. */
    void confirm(int id) throws IOException {
        SftpStatus status = SftpStatus.parse(reply(id));
        if (!status.isOk()) {
            throw new SftpException(status.getStatusCode(), status.getMessage());
        }
    }

    @Override
    public Buffer receive(int id) throws IOException {
        Stopwatch waited = Stopwatch.createStarted();
        Buffer reply = receive(id, timeout);
        if (reply == null) {
            // The library gives no reply both when time is up and when the connection is lost.
            boolean late = waited.elapsed().compareTo(timeout) >= 0;
            // Without this, closing the open file would wait as long again.
            close();
            throw late ? new SocketTimeoutException() : new EOFException();
        }
        return reply;
    }

    /** Does not wait for a server that may have stalled. */
    @Override
    public void close() {
        getClientSession().close(true);
        // The library closes a client whose greeting failed before this class has its fields.
        if (client != null) {
            client.stop();
        }
    }
}
