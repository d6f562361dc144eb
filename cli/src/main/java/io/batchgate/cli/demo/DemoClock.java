package io.batchgate.cli.demo;

import com.google.common.collect.Comparators;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.concurrent.atomic.AtomicReference;

/** Runs as fast as the real clock, and can jump forward. Its views in other zones jump with it. */
final class DemoClock extends Clock {
    private final Clock real;
    private final AtomicReference<Duration> ahead;

    DemoClock(Clock real, Instant start) {
        this(real, new AtomicReference<>(Duration.between(real.instant(), start)));
    }

    private DemoClock(Clock real, AtomicReference<Duration> ahead) {
        this.real = real;
        this.ahead = ahead;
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

    @Override
    public ZoneId getZone() {
        return real.getZone();
    }

    @Override
    public Clock withZone(ZoneId zone) {
        return new DemoClock(real.withZone(zone), ahead);
    }
}
