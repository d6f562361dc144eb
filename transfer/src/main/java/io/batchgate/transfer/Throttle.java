package io.batchgate.transfer;

import com.google.common.util.concurrent.RateLimiter;
import org.jspecify.annotations.Nullable;

/** A limit on bytes per second, shared by all threads that pass through it. */
public final class Throttle {
    public static final Throttle UNLIMITED = new Throttle(null);

    /** The limiter bills a large request to the next caller, so requests are kept small. */
    private static final int SLICE = 32 * 1024;

    private final @Nullable RateLimiter limiter;

    private Throttle(@Nullable RateLimiter limiter) {
        this.limiter = limiter;
    }

    public static Throttle of(long bytesPerSecond) {
        return new Throttle(RateLimiter.create((double) bytesPerSecond));
    }

    /** Waits until this many bytes may pass. */
    public void pass(int bytes) {
        if (limiter != null) {
            for (int left = bytes; left > 0; left -= SLICE) {
                limiter.acquire(Math.min(left, SLICE));
            }
        }
    }
}
