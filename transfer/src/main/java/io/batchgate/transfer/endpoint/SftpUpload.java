package io.batchgate.transfer.endpoint;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.commons.io.IOUtils;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.common.util.buffer.ByteArrayBuffer;
import org.apache.sshd.sftp.client.SftpClient;
import org.apache.sshd.sftp.common.SftpConstants;
import org.apache.sshd.sftp.common.SftpException;

/** Writes to one open file, many requests at a time. The library's own stream cannot tell how far it safely got. */
final class SftpUpload {
    private static final String FSYNC = "fsync@openssh.com";
    private static final int ROOM_FOR_HEADER = 512;

    private final SftpConnection sftp;
    private final SftpClient.Handle handle;
    private final Deque<Write> unanswered = new ArrayDeque<>();
    private long confirmed;

    private record Write(int id, long end) {}

    SftpUpload(SftpConnection sftp, SftpClient.Handle handle, long offset) {
        this.sftp = sftp;
        this.handle = handle;
        this.confirmed = offset;
    }

    /** Writes the content, has the server sync it if it can, and closes the file. */
    void send(InputStream content, long count) throws IOException {
        try {
            stream(content, count);
        } catch (SftpException e) {
            abandon(e);
            throw e;
        } catch (ExactLengthStream.Failure e) {
            stop(e);
            throw e;
        }
        sftp.close(handle);
    }

    private void stream(InputStream content, long count) throws IOException {
        int chunk = (int) Math.min(sftp.chunk(), count);
        Buffer request = new ByteArrayBuffer(chunk + ROOM_FOR_HEADER, false);
        Buffer leaving = new ByteArrayBuffer(chunk + ROOM_FOR_HEADER, false);
        long end = confirmed + count;
        for (long position = confirmed; position < end; ) {
            int length = (int) Math.min(chunk, end - position);
            SftpConnection.begin(request, handle, position).putUInt(length);
            IOUtils.readFully(content, request.array(), request.wpos(), length);
            request.wpos(request.wpos() + length);
            position += length;
            // This returns once the request before has left, so its buffer is free again.
            unanswered.add(
                    new Write(sftp.write(SftpConstants.SSH_FXP_WRITE, request).getId(), position));
            Buffer free = leaving;
            leaving = request;
            request = free;
            confirmUpTo(position - SftpConnection.BYTES_IN_FLIGHT);
        }
        if (sftp.offers(FSYNC)) {
            Buffer sync = SftpConnection.extension(FSYNC);
            sync.putBytes(handle.getIdentifier());
            unanswered.add(new Write(sftp.send(SftpConstants.SSH_FXP_EXTENDED, sync), end));
        }
        confirmUpTo(end);
    }

    private void confirmUpTo(long position) throws IOException {
        while (!unanswered.isEmpty() && unanswered.element().end() <= position) {
            Write write = unanswered.remove();
            sftp.confirm(write.id());
            confirmed = write.end();
        }
    }

    /** Truncates nothing unless a write has failed: another sender may have finished this very file, and renamed it. */
    private void stop(Exception fault) {
        try {
            confirmUpTo(Long.MAX_VALUE);
            sftp.close(handle);
        } catch (SftpException e) {
            abandon(fault);
        } catch (IOException e) {
            fault.addSuppressed(e);
        }
    }

    /** A write that worked after one that failed leaves a hole, which nobody may resume from. */
    private void abandon(Exception fault) {
        try (Closeable closing = () -> sftp.close(handle)) {
            for (Write write : unanswered) {
                sftp.reply(write.id());
            }
            sftp.setStat(handle, new SftpClient.Attributes().size(confirmed));
        } catch (IOException e) {
            fault.addSuppressed(e);
        }
    }
}
