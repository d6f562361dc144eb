package io.batchgate.transfer.endpoint;

import io.batchgate.message.Message;
import io.batchgate.message.MessageIOException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.common.util.buffer.ByteArrayBuffer;
import org.apache.sshd.sftp.client.SftpClient;
import org.apache.sshd.sftp.client.impl.SftpResponse;
import org.apache.sshd.sftp.client.impl.SftpStatus;
import org.apache.sshd.sftp.common.SftpConstants;
import org.apache.sshd.sftp.common.SftpException;

/** Reads one open file, asking further ahead the longer it goes on. It ends only where the server says so. */
final class SftpDownload extends InputStream {
    private final SftpConnection sftp;
    private final SftpClient.Handle handle;
    private final Deque<Read> unanswered = new ArrayDeque<>();
    private Buffer data = new ByteArrayBuffer();
    private long requested;
    private int ahead = 2;
    private boolean ended;
    private boolean closed;

    private record Read(int id, long offset, int length) {}

    SftpDownload(SftpConnection sftp, SftpClient.Handle handle, long offset) {
        this.sftp = sftp;
        this.handle = handle;
        this.requested = offset;
    }

    @Override
    public int read() throws IOException {
        return fill() ? data.getUByte() : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        if (length == 0) {
            return 0;
        }
        if (!fill()) {
            return -1;
        }
        int count = Math.min(length, data.available());
        data.getRawBytes(target, offset, count);
        return count;
    }

    @Override
    public void close() throws IOException {
        if (!closed && sftp.isOpen()) {
            closed = true;
            sftp.close(handle);
            for (Read read : unanswered) {
                sftp.reply(read.id());
            }
        }
    }

    private boolean fill() throws IOException {
        while (!ended && data.available() == 0) {
            int chunk = sftp.chunk();
            while (unanswered.size() < ahead) {
                unanswered.add(request(requested, chunk));
                requested += chunk;
            }
            take(unanswered.remove());
            ahead = Math.min(ahead + 1, SftpConnection.BYTES_IN_FLIGHT / chunk);
        }
        return !ended;
    }

    private void take(Read read) throws IOException {
        SftpResponse reply = sftp.reply(read.id());
        if (reply.getType() != SftpConstants.SSH_FXP_DATA) {
            SftpStatus status = SftpStatus.parse(reply);
            if (status.getStatusCode() != SftpConstants.SSH_FX_EOF) {
                throw new SftpException(status.getStatusCode(), status.getMessage());
            }
            ended = true;
            return;
        }
        data = reply.getBuffer();
        int length = data.getInt();
        if (length <= 0 || length > Math.min(read.length(), data.available())) {
            throw new MessageIOException(Message.of("transfer.sftp.malformed-reply"));
        }
        data.wpos(data.rpos() + length);
        if (length < read.length()) {
            unanswered.addFirst(request(read.offset() + length, read.length() - length));
        }
    }

    private Read request(long offset, int length) throws IOException {
        Buffer request = SftpConnection.begin(new ByteArrayBuffer(), handle, offset);
        request.putUInt(length);
        return new Read(sftp.write(SftpConstants.SSH_FXP_READ, request).getId(), offset, length);
    }
}
