package io.batchgate.gateway.ports.https;

import com.google.common.base.Ticker;
import io.batchgate.gateway.intake.LivenessCheck;
import io.batchgate.gateway.intake.RefusedException;
import java.time.Clock;
import java.time.Duration;

/**
 * Notices when this process has stood still. HTTP has no way to ask whether a client is still there, so a request that
 * was kept waiting displaces nothing that changed meanwhile: its sender may have given up, and sent the file again.
 */
final class PauseDetector {
    static final Duration INTERVAL = Duration.ofMillis(500);

    /** Shorter than a client's time-out, and longer than the gateways' clocks may differ. */
    private static final Duration LONG_WAIT = Duration.ofSeconds(2);

    private final Ticker ticker;
    private final Clock clock;
    private long lastBeat;
    private long stoodFrom;
    private long stoodUntil;

    PauseDetector(Ticker ticker, Clock clock) {
        this.ticker = ticker;
        this.clock = clock;
        lastBeat = ticker.read();
        stoodUntil = lastBeat - LONG_WAIT.toNanos();
    }

    synchronized void beat() {
        long now = ticker.read();
        if (now - lastBeat > LONG_WAIT.toNanos()) {
            stoodFrom = lastBeat;
            stoodUntil = now;
        }
        lastBeat = now;
    }

    /** For a request that has just been read. Right after a standstill, it may have lain in the socket all through it. */
    synchronized LivenessCheck ofNewRequest() {
        beat();
        long sent = lastBeat - stoodUntil < LONG_WAIT.toNanos() ? stoodFrom : lastBeat;
        return changed -> {
            Duration waited = Duration.ofNanos(ticker.read() - sent);
            if (waited.compareTo(LONG_WAIT) > 0
                    && changed.isAfter(clock.instant().minus(waited).minus(LONG_WAIT))) {
                throw RefusedException.passing("the file changed while this request was kept waiting; try again");
            }
        };
    }
}
