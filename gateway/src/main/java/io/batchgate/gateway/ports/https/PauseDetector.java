package io.batchgate.gateway.ports.https;

import com.google.common.base.Ticker;
import io.batchgate.gateway.intake.LivenessCheck;
import io.batchgate.gateway.intake.RefusedException;
import io.batchgate.message.Message;
import java.time.Clock;
import java.time.Duration;

/**
 * Notices when this process has been paused. HTTP has no way to ask whether a client is still there, so a request that
 * was kept waiting displaces nothing that changed meanwhile: its sender may have given up, and sent the file again.
 */
final class PauseDetector {
    static final Duration INTERVAL = Duration.ofMillis(500);

    /** Shorter than a client's time-out, and longer than the gateways' clocks may differ. */
    private static final Duration LONG_WAIT = Duration.ofSeconds(2);

    private final Ticker ticker;
    private final Clock clock;
    private long lastTick;
    private long pausedFrom;
    private long pausedUntil;

    PauseDetector(Ticker ticker, Clock clock) {
        this.ticker = ticker;
        this.clock = clock;
        lastTick = ticker.read();
        pausedUntil = lastTick - LONG_WAIT.toNanos();
    }

    synchronized void tick() {
        long now = ticker.read();
        if (now - lastTick > LONG_WAIT.toNanos()) {
            pausedFrom = lastTick;
            pausedUntil = now;
        }
        lastTick = now;
    }

    /** For a request that has just been read. Right after a pause, it may have waited in the socket all through it. */
    synchronized LivenessCheck ofNewRequest() {
        tick();
        long sent = lastTick - pausedUntil < LONG_WAIT.toNanos() ? pausedFrom : lastTick;
        return changed -> {
            Duration waited = Duration.ofNanos(ticker.read() - sent);
            if (waited.compareTo(LONG_WAIT) > 0
                    && changed.isAfter(clock.instant().minus(waited).minus(LONG_WAIT))) {
                throw RefusedException.temporary(Message.of("https.changed-while-waiting"));
            }
        };
    }
}
