package io.batchgate.cli.demo;

import com.google.common.collect.Comparators;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicReference;

/** Runs as fast as the real clock, and can jump forward. */
final class DemoClock implements InstantSource {
    private final Clock real;
    private final AtomicReference<Duration> ahead;

    DemoClock(Clock real, Instant start) {
        this.real = real;
        this.ahead = new AtomicReference<>(Duration.between(real.instant(), start));
    }

    /** Does nothing if that time has passed. */
    void jumpTo(Instant time) {
        ahead.accumulateAndGet(Duration.between(real.instant(), time), Comparators::max);
    }

    void catchUp() {
        ahead.set(Duration.ZERO);
    }

    @Override
    public Instant instant() {
        return real.instant().plus(ahead.get());
    }
}
