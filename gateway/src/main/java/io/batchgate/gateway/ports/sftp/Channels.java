package io.batchgate.gateway.ports.sftp;

import java.io.IOException;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.apache.sshd.common.channel.Channel;
import org.apache.sshd.common.channel.RequestHandler;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.core.CoreModuleProperties;
import org.apache.sshd.server.channel.ChannelSession;
import org.apache.sshd.server.channel.ChannelSessionFactory;

/**
 * Makes channels. A window is what a client may send ahead, all of which can wait in memory. So the first channels get
 * a wide one, for speed over long distances, and later ones a narrow one.
 */
final class Channels extends ChannelSessionFactory {
    private static final long WIDE = 8 << 20;
    private static final long USUAL = 2 << 20;
    private static final long NARROW = SftpSession.LONGEST_PACKET + (64 << 10);
    private static final Set<String> COMMANDS = Set.of("subsystem", "exec", "shell");

    private final Semaphore wide = new Semaphore(2);
    private final Semaphore usual = new Semaphore(12);

    /** The library would keep any number of variables, and start any number of commands on one channel. */
    private static final class OneCommand extends ChannelSession {
        private boolean taken;

        @Override
        protected RequestHandler.Result handleInternalRequest(String type, boolean wantReply, Buffer request)
                throws IOException {
            if (type.equals("env")) {
                return RequestHandler.Result.ReplySuccess;
            }
            if (taken || !COMMANDS.contains(type)) {
                return RequestHandler.Result.ReplyFailure;
            }
            RequestHandler.Result result = super.handleInternalRequest(type, wantReply, request);
            taken = result != RequestHandler.Result.ReplyFailure;
            return result;
        }
    }

    @Override
    public Channel createChannel(Session session) {
        ChannelSession channel = new OneCommand();
        long window = take(wide, channel) ? WIDE : take(usual, channel) ? USUAL : NARROW;
        CoreModuleProperties.WINDOW_SIZE.set(channel, window);
        if (window == NARROW) {
            CoreModuleProperties.MAX_PACKET_SIZE.set(channel, 32L * 1024);
        }
        return channel;
    }

    /** The most that a client should read or write at a time on this channel. */
    static int chunkSize(ChannelSession channel) {
        return channel.getLocalWindow().getMaxSize() == NARROW ? 32 * 1024 : SftpSession.LONGEST_DATA;
    }

    private static boolean take(Semaphore permits, ChannelSession channel) {
        boolean taken = permits.tryAcquire();
        if (taken) {
            channel.addCloseFutureListener(closed -> permits.release());
        }
        return taken;
    }
}
