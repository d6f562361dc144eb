package io.batchgate.gateway.service.runtime;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.batchgate.gateway.config.SettingsException;
import io.batchgate.gateway.ledger.Ledger;
import io.batchgate.gateway.ledger.Nodes;
import io.batchgate.gateway.ledger.model.Node;
import io.batchgate.gateway.ledger.model.Transfer;
import io.batchgate.gateway.ports.GatewayContext;
import io.batchgate.message.Message;
import java.io.Closeable;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What each gateway does for itself: it says that it is alive and what it moves, writes its activity log, and answers reloads. */
final class Heartbeat implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(Heartbeat.class);
    private static final Duration QUICK = Duration.ofMillis(250);
    private static final Duration SAMPLING = Duration.ofSeconds(1);

    private final GatewayContext context;
    private final Ledger ledger;
    private final Node node;
    private final Reloader reloader;
    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(
            3,
            new ThreadFactoryBuilder()
                    .setDaemon(true)
                    .setNameFormat("heartbeat-%d")
                    .build());
    private Instant lastBeat = Instant.EPOCH;
    private boolean wasMoving;
    private long reloadsDone;

    @FunctionalInterface
    interface Reloader {
        void reload() throws IOException;
    }

    Heartbeat(GatewayContext context, Reloader reloader) {
        this.context = context;
        this.ledger = context.ledger();
        this.reloader = reloader;
        Instant now = context.clock().instant();
        // Java's name for the process is its id and the host.
        this.node = new Node(
                ledger.nodeId(), ManagementFactory.getRuntimeMXBean().getName().replaceFirst(".*@", ""), now, now);
    }

    void start() {
        reloadsDone = ledger.read(tx -> tx.nodes().lastReload());
        beat();
        repeat(SAMPLING, this::beat);
        repeat(QUICK, context.traffic().activityLog()::flush);
        repeat(QUICK, this::answerReload);
    }

    @Override
    public void close() {
        threads.shutdown();
        if (!Uninterruptibles.awaitTerminationUninterruptibly(threads, Duration.ofSeconds(10))) {
            LOG.warn("The ledger does not answer, and could not be told of the stop");
            return;
        }
        try {
            context.traffic().activityLog().flush();
            ledger.change(tx -> tx.nodes().remove(node.id()));
        } catch (RuntimeException e) {
            LOG.warn("The ledger could not be told of the stop: {}", e.toString());
        }
    }

    private void beat() {
        List<Transfer> moving = context.traffic().meters().sample();
        Instant now = context.clock().instant();
        if (wasMoving
                || !moving.isEmpty()
                || Duration.between(lastBeat, now).abs().compareTo(Nodes.HEARTBEAT) >= 0) {
            ledger.change(tx -> {
                tx.nodes().beat(node);
                tx.nodes().setTransfers(node.id(), moving);
            });
            lastBeat = now;
            wasMoving = !moving.isEmpty();
        }
    }

    private void answerReload() {
        long asked = ledger.read(tx -> tx.nodes().lastReload());
        if (asked > reloadsDone) {
            Message fault = tryReload();
            ledger.change(tx -> tx.nodes().answerReload(node.id(), asked, fault));
            reloadsDone = asked;
        }
    }

    private @Nullable Message tryReload() {
        try {
            reloader.reload();
            LOG.info("The settings were reloaded");
            return null;
        } catch (SettingsException | IOException e) {
            LOG.warn("The old settings stay in force: {}", e.getMessage());
            return Message.from(e);
        }
    }

    /** A fault is logged when it begins, and not at every try. */
    @SuppressWarnings("FutureReturnValueIgnored") // the work catches its own faults
    private void repeat(Duration pause, Runnable work) {
        AtomicBoolean failing = new AtomicBoolean();
        Runnable guarded = () -> {
            try {
                work.run();
                failing.set(false);
            } catch (RuntimeException e) {
                if (!failing.getAndSet(true)) {
                    LOG.error("The gateway cannot keep its ledger up to date, and goes on trying", e);
                }
            }
        };
        threads.scheduleWithFixedDelay(guarded, pause.toMillis(), pause.toMillis(), TimeUnit.MILLISECONDS);
    }
}
