package io.batchgate.transfer;

import java.time.LocalTime;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** Bytes per second, by the time of day from which each rate holds. The last one runs on past midnight. */
public record Bandwidth(NavigableMap<LocalTime, Long> rates) {
    public static final long UNLIMITED = Long.MAX_VALUE;

    public static Bandwidth always(long bytesPerSecond) {
        return new Bandwidth(new TreeMap<>(Map.of(LocalTime.MIDNIGHT, bytesPerSecond)));
    }

    long at(LocalTime time) {
        return Objects.requireNonNullElse(rates.floorEntry(time), rates.lastEntry())
                .getValue();
    }
}
