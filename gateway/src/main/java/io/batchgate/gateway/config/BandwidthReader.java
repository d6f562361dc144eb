package io.batchgate.gateway.config;

import io.batchgate.transfer.Bandwidth;
import java.time.LocalTime;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads a {@code bandwidth}: one rate, or rates by the time of day. */
final class BandwidthReader {
    private static final String KEY = "bandwidth";

    private BandwidthReader() {}

    static @Nullable Bandwidth read(Section parent) {
        if (!parent.has(KEY)) {
            return null;
        }
        if (parent.isText(KEY)) {
            return Bandwidth.always(parent.required(KEY, BandwidthReader::rate));
        }
        Section times = parent.section(KEY);
        NavigableMap<LocalTime, Long> rates = new TreeMap<>();
        for (String time : times.names()) {
            rates.put(times.name(time, Values::timeOfDay), times.required(time, BandwidthReader::rate));
        }
        return rates.isEmpty() ? null : new Bandwidth(rates);
    }

    private static long rate(String text) {
        return text.equals("unlimited") ? Bandwidth.UNLIMITED : Values.rate(text);
    }
}
