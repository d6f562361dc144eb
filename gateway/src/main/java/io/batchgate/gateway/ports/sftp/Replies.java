package io.batchgate.gateway.ports.sftp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.apache.sshd.common.io.IoOutputStream;
import org.apache.sshd.common.io.IoWriteFuture;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.common.util.buffer.ByteArrayBuffer;
import org.apache.sshd.sftp.common.SftpConstants;
import org.jspecify.annotations.Nullable;

/** Gathers SFTP replies and sends a few at a time. One lot is on its way while the next is written. */
final class Replies {
    private static final int MOST_GATHERED = 8;
    private static final int LOT_SIZE = 64 * 1024;
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private final IoOutputStream out;
    private final IoOutputStream err;
    private Buffer lot = new ByteArrayBuffer();
    private Buffer spare = new ByteArrayBuffer();
    private @Nullable IoWriteFuture sending;
    private int gathered;
    private int complete;

    Replies(IoOutputStream out, IoOutputStream err) {
        this.out = out;
        this.err = err;
    }

    /** Starts a reply, in the place of one that was begun and not ended. */
    Buffer begin(int type, int id) {
        lot.wpos(complete);
        lot.putUInt(0);
        lot.putByte((byte) type);
        lot.putInt(id);
        return lot;
    }

    void end() {
        ByteBuffer.wrap(lot.array()).putInt(complete, lot.wpos() - complete - Integer.BYTES);
        complete = lot.wpos();
        gathered++;
    }

    void status(int id, int code, String message) {
        Buffer reply = begin(SftpConstants.SSH_FXP_STATUS, id);
        reply.putUInt(code);
        reply.putString(message);
        reply.putString("en");
        end();
    }

    /** OpenSSH's client hides a status message, and shows the channel's standard error. */
    void tell(String message) throws IOException {
        err.writeBuffer(new ByteArrayBuffer(("batchgate: " + message + "\r\n").getBytes(UTF_8)))
                .verify(PATIENCE);
    }

    void sendIfDue(boolean idle) throws IOException {
        if (complete > 0 && (idle || gathered >= MOST_GATHERED || complete >= LOT_SIZE)) {
            awaitSent();
            Buffer full = lot;
            lot = spare.clear(false);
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
            sending.verify(PATIENCE);
        }
    }
}
