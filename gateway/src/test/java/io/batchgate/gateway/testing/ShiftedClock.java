package io.batchgate.gateway.testing;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicReference;

/** The real time, plus a shift that a test can change. */
public final class ShiftedClock extends Clock {
    private final AtomicReference<Duration> shift;
    private final AtomicReference<Clock> base;
    private final ZoneId zone;

    public ShiftedClock() {
        this(new AtomicReference<>(Duration.ZERO), new AtomicReference<>(Clock.systemUTC()), ZoneOffset.UTC);
    }

    private ShiftedClock(AtomicReference<Duration> shift, AtomicReference<Clock> base, ZoneId zone) {
        this.shift = shift;
        this.base = base;
        this.zone = zone;
    }

    public void advance(Duration time) {
        shift.accumulateAndGet(time, Duration::plus);
    }

    /** Until {@link #run}, only a shift changes the time. */
    public void stop() {
        base.set(Clock.fixed(Instant.now(), ZoneOffset.UTC));
    }

    public void run() {
        base.set(Clock.systemUTC());
    }

    /** Takes a time in UTC, such as 2019-06-21T03:00. */
    public void set(String time) {
        shift.set(Duration.between(Instant.now(), LocalDateTime.parse(time).toInstant(ZoneOffset.UTC)));
    }

    @Override
    public ZoneId getZone() {
        return zone;
    }

    @Override
    public Clock withZone(ZoneId other) {
        return new ShiftedClock(shift, base, other);
    }

    @Override
    public Instant instant() {
        return base.get().instant().plus(shift.get());
    }
}
