package io.batchgate.gateway.config;

import io.batchgate.transfer.Bandwidth;
import java.time.LocalTime;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** Reads a {@code bandwidth}: one rate, or rates by the time of day. */
final class BandwidthReader {
    private static final ValueType<Optional<Bandwidth>> TYPE = new ValueType.UnionType<>(
            ValueType.text(text -> Optional.of(Bandwidth.always(rate(text)))),
            ValueType.mapOf(ValueType.text(BandwidthReader::rate)),
            BandwidthReader::timetable);

    private BandwidthReader() {}

    /** Adds the key to a section's table. */
    static Key<Optional<Bandwidth>> declare(SectionKeys keys) {
        return keys.withDefault("bandwidth", TYPE, Map.of());
    }

    private static Optional<Bandwidth> timetable(NamedValues<Long> times) {
        NavigableMap<LocalTime, Long> rates = new TreeMap<>();
        times.names().forEach(time -> rates.put(times.parseName(time, Values::timeOfDay), times.get(time)));
        return rates.isEmpty() ? Optional.empty() : Optional.of(new Bandwidth(rates));
    }

    private static long rate(String text) {
        return text.equals("unlimited") ? Bandwidth.UNLIMITED : Values.rate(text);
    }
}
