package io.batchgate.gateway.ports.sftp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.batchgate.gateway.ports.tree.TreePath;
import io.batchgate.message.Language;
import io.batchgate.message.Message;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;
import org.apache.sshd.common.io.IoOutputStream;
import org.apache.sshd.common.io.IoWriteFuture;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.common.util.buffer.ByteArrayBuffer;
import org.apache.sshd.sftp.common.SftpConstants;
import org.jspecify.annotations.Nullable;

/** Gathers SFTP replies and sends a few at a time. One batch is on its way while the next is written. */
final class Replies {
    private static final int MOST_GATHERED = 8;
    private static final int BATCH_SIZE = 64 * 1024;
    private static final Duration TIMEOUT = Duration.ofMinutes(10);

    private final IoOutputStream out;
    private final IoOutputStream err;
    private final Supplier<Language> language;
    private Buffer batch = new ByteArrayBuffer();
    private Buffer spare = new ByteArrayBuffer();
    private @Nullable IoWriteFuture sending;
    private int gathered;
    private int complete;

    Replies(IoOutputStream out, IoOutputStream err, Supplier<Language> language) {
        this.out = out;
        this.err = err;
        this.language = language;
    }

    /** Starts a reply, in the place of one that was begun and not ended. */
    Buffer begin(int type, int id) {
        batch.wpos(complete);
        batch.putUInt(0);
        batch.putByte((byte) type);
        batch.putInt(id);
        return batch;
    }

    void end() {
        ByteBuffer.wrap(batch.array()).putInt(complete, batch.wpos() - complete - Integer.BYTES);
        complete = batch.wpos();
        gathered++;
    }

    void status(int id, int code, Message message) {
        Language current = language.get();
        Buffer reply = begin(SftpConstants.SSH_FXP_STATUS, id);
        reply.putUInt(code);
        reply.putString(message.render(current), UTF_8);
        reply.putString(current.toString());
        end();
    }

    void endOfFile(int id) {
        status(id, SftpConstants.SSH_FX_EOF, Message.of("sftp.end-of-file"));
    }

    /** A handle's name has four bytes, since some clients mishandle longer ones. */
    void handle(int id, int name) {
        Buffer reply = begin(SftpConstants.SSH_FXP_HANDLE, id);
        reply.putUInt(Integer.BYTES);
        reply.putInt(name);
        end();
    }

    void realPath(int id, TreePath path) {
        Buffer reply = begin(SftpConstants.SSH_FXP_NAME, id);
        reply.putUInt(1);
        reply.putString("/" + path);
        reply.putString("/" + path);
        reply.putUInt(0);
        end();
    }

    void attributes(int id, boolean folder, long size, Instant modified) {
        Attributes.write(begin(SftpConstants.SSH_FXP_ATTRS, id), folder, size, modified);
        end();
    }

    /** OpenSSH's client hides a status message, and shows the channel's standard error. */
    void stderr(Message message) throws IOException {
        err.writeBuffer(new ByteArrayBuffer(stderrLine(message, language.get())))
                .verify(TIMEOUT);
    }

    static byte[] stderrLine(Message message, Language language) {
        return ("batchgate: " + message.render(language) + "\r\n").getBytes(UTF_8);
    }

    void sendIfDue(boolean idle) throws IOException {
        if (complete > 0 && (idle || gathered >= MOST_GATHERED || complete >= BATCH_SIZE)) {
            awaitSent();
            Buffer full = batch;
            batch = spare.clear(false);
            spare = full;
            complete = 0;
            gathered = 0;
            sending = out.writeBuffer(full);
        }
    }

    void drain() throws IOException {
        sendIfDue(true);
        awaitSent();
    }

    private void awaitSent() throws IOException {
        if (sending != null) {
            sending.verify(TIMEOUT);
        }
    }
}
