package io.batchgate.gateway.ports.sftp;

import static java.util.Objects.requireNonNull;

import io.batchgate.gateway.ports.tree.AccessControl;
import io.batchgate.gateway.ports.tree.Tree;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.sshd.common.io.IoInputStream;
import org.apache.sshd.common.io.IoOutputStream;
import org.apache.sshd.common.util.buffer.ByteArrayBuffer;
import org.apache.sshd.server.Environment;
import org.apache.sshd.server.ExitCallback;
import org.apache.sshd.server.channel.ChannelDataReceiver;
import org.apache.sshd.server.channel.ChannelSession;
import org.apache.sshd.server.command.AsyncCommand;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Splits one SSH channel's bytes into SFTP requests, and answers them in order on a thread of its own. The channel's
 * window opens again only as requests are done, which bounds what waits in memory.
 */
final class SftpChannel implements AsyncCommand, ChannelDataReceiver {
    private static final Logger LOG = LoggerFactory.getLogger(SftpChannel.class);
    private static final byte[] END = new byte[0];

    private final ChannelSession channel;
    private final String system;

    private final Tree tree;
    private final Handles handles;

    private final BlockingQueue<byte[]> requests = new LinkedBlockingQueue<>();
    private final ByteBuffer length = ByteBuffer.allocate(Integer.BYTES);
    /** An upload's requests have one size, and using an array again spares clearing it and loading it into the processor's cache. */
    private final AtomicReference<@Nullable WeakReference<byte[]>> answered = new AtomicReference<>();

    private @Nullable ByteBuffer request;
    private @Nullable IoOutputStream out;
    private @Nullable IoOutputStream err;
    private @Nullable ExitCallback exit;

    SftpChannel(ChannelSession channel, String system, AccessControl access) throws IOException {
        this.channel = channel;
        this.system = system;

        this.tree = access.tree(system, SshLogins.addressOf(channel.getSession()), KeepAliveCheck.of(channel));
        this.handles = new Handles(access, system);
        channel.setDataReceiver(this);
    }

    @Override
    public void start(ChannelSession session, Environment environment) {
        Thread thread = new Thread(this::serve, "sftp-" + system);
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public int data(ChannelSession session, byte[] bytes, int start, int count) throws IOException {
        for (int at = start, end = start + count; at < end; ) {
            ByteBuffer filling = request == null ? length : request;
            int taken = Math.min(filling.remaining(), end - at);
            filling.put(bytes, at, taken);
            at += taken;
            if (filling.hasRemaining()) {
                break;
            }
            if (request == null) {
                int size = length.flip().getInt();
                if (size <= Integer.BYTES || size > SftpSession.LONGEST_PACKET) {
                    throw new IOException("an SFTP request of " + Integer.toUnsignedString(size) + " bytes");
                }
                request = ByteBuffer.wrap(arrayOf(size));
                length.clear();
            } else {
                requests.add(request.array());
                request = null;
            }
        }
        return 0;
    }

    private byte[] arrayOf(int size) {
        WeakReference<byte[]> spare = answered.getAndSet(null);
        byte[] array = spare == null ? null : spare.get();
        return array != null && array.length == size ? array : new byte[size];
    }

    /** The client will send no more. */
    @Override
    public void close() {
        requests.add(END);
    }

    @Override
    public void destroy(ChannelSession session) {
        requests.clear();
        close();
    }

    private void serve() {
        Replies replies = new Replies(requireNonNull(out), requireNonNull(err), tree::language);
        int status = 1;
        try (SftpSession session = new SftpSession(system, tree, handles, replies, Channels.chunkSize(channel))) {
            for (byte[] next = requests.take(); next.length > 0; next = requests.take()) {
                session.answer(new ByteArrayBuffer(next));
                replies.sendIfDue(requests.isEmpty());
                answered.set(new WeakReference<>(next));
                channel.getLocalWindow().release(Integer.BYTES + (long) next.length);
                if (requests.isEmpty()) {
                    handles.idle();
                }
            }
            replies.drain();
            status = 0;
        } catch (IOException | InterruptedException e) {
            LOG.debug("The SFTP channel of {} has ended", system, e);
        } catch (RuntimeException e) {
            if (channel.isOpen()) {
                LOG.error("The SFTP channel of {} failed", system, e);
            }
        } finally {
            requireNonNull(exit).onExit(status);
        }
    }

    @Override
    public void setIoOutputStream(IoOutputStream stream) {
        out = stream;
    }

    @Override
    public void setIoErrorStream(IoOutputStream stream) {
        err = stream;
    }

    @Override
    public void setExitCallback(ExitCallback callback) {
        exit = callback;
    }

    @Override
    public void setIoInputStream(IoInputStream unused) {}

    @Override
    public void setInputStream(InputStream unused) {}

    @Override
    public void setOutputStream(OutputStream unused) {}

    @Override
    public void setErrorStream(OutputStream unused) {}
}
