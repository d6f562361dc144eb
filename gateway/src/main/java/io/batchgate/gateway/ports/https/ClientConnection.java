package io.batchgate.gateway.ports.https;

import com.google.common.collect.Comparators;
import io.batchgate.gateway.intake.LivenessCheck;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One client's connection. The event loop queues what arrives, and stops reading while the queue is full. A worker
 * takes one request at a time through {@link #receive} and {@link #send}, which wait.
 */
@SuppressWarnings("FutureReturnValueIgnored") // nothing follows from a close
final class ClientConnection extends SimpleChannelInboundHandler<HttpObject> {
    /** For each step of a body in either direction, and at most for a request's headers as a whole. */
    static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final Logger LOG = LoggerFactory.getLogger(ClientConnection.class);
    private static final Duration LINGER = Duration.ofSeconds(30);
    private static final int MOST_QUEUED = 256 << 10;

    /** What any message counts for, so that a flood of empty ones fills the queue too. */
    private static final int OVERHEAD = 1 << 10;

    private final Channel channel;
    private final Duration idleTime;
    private final PauseDetector pauses;
    private final InetAddress address;
    private final ExecutorService workers;
    private final Consumer<HttpExchange> service;
    private final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
    private final AtomicInteger queued = new AtomicInteger();

    // Only the event loop touches these.
    private Future<?> deadline = CompletableFuture.completedFuture(null);
    private boolean busy;
    private boolean leaving;

    private sealed interface Arrival {}

    private record Head(HttpRequest request, LivenessCheck liveness) implements Arrival {}

    private record End() implements Arrival {}

    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Piece(byte[] bytes, boolean last) implements Arrival {}

    /** The client went away, stalled, or garbled its body, so that no answer can reach it. */
    static final class Gone extends IOException {
        Gone(String how) {
            super(how);
        }
    }

    ClientConnection(
            Channel channel,
            InetAddress address,
            Duration idleTime,
            PauseDetector pauses,
            ExecutorService workers,
            Consumer<HttpExchange> service) {
        this.pauses = pauses;
        this.channel = channel;
        this.address = address;
        this.idleTime = Comparators.min(idleTime, PATIENCE);
        this.workers = workers;
        this.service = service;
    }

    InetAddress address() {
        return address;
    }

    /** The next piece of the request's body. */
    Piece receive() throws Gone {
        try {
            Arrival arrival = arrivals.poll(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
            if (arrival instanceof Piece piece && !workers.isShutdown()) {
                int weight = OVERHEAD + piece.bytes().length;
                int left = queued.addAndGet(-weight);
                if (left < MOST_QUEUED / 2 && left + weight >= MOST_QUEUED / 2) {
                    onLoop(this::regulate);
                }
                return piece;
            }
            throw new Gone(arrival == null ? "the client stalled" : "the body broke off");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Gone("the gateway is stopping");
        }
    }

    void send(HttpObject message) throws Gone {
        if (!channel.isActive()) {
            throw new Gone("the connection was dropped");
        }
        ChannelFuture sending = channel.writeAndFlush(message);
        if (message instanceof LastHttpContent || !channel.isWritable()) {
            if (!sending.awaitUninterruptibly(PATIENCE.toMillis())) {
                throw new Gone("the client stalled");
            }
            if (!sending.isSuccess()) {
                throw new Gone("the connection was dropped");
            }
        }
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        closeAfter(idleTime);
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
        if (leaving) {
            return;
        }
        if (message instanceof HttpRequest request) {
            queue(new Head(request, pauses.ofNewRequest()), 0);
        } else if (message instanceof HttpContent content
                && content.decoderResult().isSuccess()) {
            byte[] bytes = ByteBufUtil.getBytes(content.content());
            queue(new Piece(bytes, content instanceof LastHttpContent), bytes.length);
        } else {
            // The decoder marks a garbled body with a last piece, which must not pass for its end.
            queue(new End(), 0);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        deadline.cancel(false);
        arrivals.add(new End());
    }

    /** A decoder's complaint may quote what the client sent, so only its kind is logged. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        LOG.debug("Dropped {}: {}", address.getHostAddress(), cause.getClass().getName());
        channel.close();
    }

    private void queue(Arrival arrival, int bytes) {
        if (queued.addAndGet(OVERHEAD + bytes) >= MOST_QUEUED) {
            regulate();
        }
        arrivals.add(arrival);
        dispatch();
    }

    private void regulate() {
        channel.config().setAutoRead(leaving || queued.get() < MOST_QUEUED);
    }

    private void dispatch() {
        if (!busy && channel.isActive() && arrivals.poll() instanceof Head head) {
            busy = true;
            deadline.cancel(false);
            queued.addAndGet(-OVERHEAD);
            regulate();
            workers.execute(() -> serve(new HttpExchange(this, head.request(), whileConnected(head.liveness()))));
        }
    }

    private LivenessCheck whileConnected(LivenessCheck liveness) {
        return changed -> {
            if (!channel.isActive()) {
                throw new Gone("the connection was dropped");
            }
            liveness.confirm(changed);
        };
    }

    private void serve(HttpExchange exchange) {
        try {
            service.accept(exchange);
        } finally {
            HttpExchange.Outcome outcome = exchange.outcome();
            onLoop(() -> goOn(outcome));
        }
    }

    private void goOn(HttpExchange.Outcome outcome) {
        if (outcome == HttpExchange.Outcome.REUSABLE) {
            busy = false;
            closeAfter(idleTime);
            dispatch();
        } else if (outcome == HttpExchange.Outcome.STILL_SENDING) {
            // A close with unread input resets the connection, and the client would never see the answer.
            leaving = true;
            arrivals.clear();
            regulate();
            closeAfter(LINGER);
        } else {
            channel.close();
        }
    }

    private void closeAfter(Duration time) {
        if (channel.isActive()) {
            Runnable close = channel::close;
            deadline = channel.eventLoop().schedule(close, time.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private void onLoop(Runnable task) {
        try {
            channel.eventLoop().execute(task);
        } catch (RejectedExecutionException e) {
            LOG.debug("The port has closed, and this connection with it", e);
        }
    }
}
